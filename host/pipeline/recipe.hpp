#pragma once

#include "depth/depth.hpp"
#include "effect/mask_tile.hpp"
#include "media/encoder.hpp"
#include "pipeline/relay.hpp"
#include "pipeline/source.hpp"

namespace lcdfx::pipeline {

/// How each frame is made, settled before the first. Every job of a run follows the same one.
struct Recipe {
  Source* source = nullptr;
  Relay* relay = nullptr;
  /// Null without depth.
  depth::Source* depth = nullptr;
  depth::Needs needs;
  Look look;
  effect::MaskTile mask;
  media::EncoderSpec encoder;
  /// The output takes only the first frame.
  bool one_frame = false;
  /// A frame that follows the one before it sooner than this is left out.
  double shortest_frame_seconds = 0;
  /// Someone is watching, so there is one job, and a Player runs it.
  bool played = false;
  /// The input could be read faster than it is meant to be seen, and is held to its own speed.
  bool paced = false;
  int decode_threads = 1;
  int render_threads = 1;

  /// The source's size, less any part of it that is depth.
  [[nodiscard]] Size picture_size() const {
    return needs.picture_region ? needs.picture_region->size : source->format().size;
  }
};

}  // namespace lcdfx::pipeline
