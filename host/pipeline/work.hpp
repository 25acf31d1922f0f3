#pragma once

#include "pipeline/canvas_pool.hpp"
#include "pipeline/segment_reader.hpp"

namespace lcdfx::pipeline {

/// A frame on its way through a lane, or without one the end of a segment.
struct Work {
  std::size_t segment = 0;
  SourceFrame source;
  bool segment_is_whole = false;
  depth::HeldMap depth;
  Canvas canvas;
  Renderer::Ticket ticket = 0;
};

}  // namespace lcdfx::pipeline
