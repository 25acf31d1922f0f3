#pragma once

#include "backend/backend.hpp"
#include "media/av.hpp"

namespace lcdfx::pipeline {

/// A renderer and the means for codecs to work in its order.
struct Station {
  Station(Backend& owner, int threads)
      : backend(owner), renderer(owner.make_renderer(threads)), codec_device(renderer->open_codec_device()) {}

  Backend& backend;
  std::unique_ptr<Renderer> renderer;
  media::BufferPtr codec_device;
};

}  // namespace lcdfx::pipeline
