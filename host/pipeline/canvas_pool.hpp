#pragma once

#include "backend/backend.hpp"
#include "media/encoder.hpp"

namespace lcdfx::pipeline {

/// A frame to draw on, as the encoder and as the back end see it.
struct Canvas {
  media::FramePtr frame;
  Frame view;
};

/// Hands out frames in the memory where their next user wants them, and takes them back for reuse.
class CanvasPool {
 public:
  /// With `gpu_frames` they come from that pool of FFmpeg's. The back end must outlive every frame.
  CanvasPool(Backend& backend, media::VideoFormat format, Memory memory, AVBufferRef* gpu_frames = nullptr);

  Canvas take();

 private:
  static AVBufferRef* allocate(void* self, std::size_t bytes);

  Backend& backend_;
  media::VideoFormat format_;
  Memory memory_;
  AVBufferRef* gpu_frames_;
  std::exception_ptr failure_;
  std::unique_ptr<AVBufferPool, media::FreeByAddress<av_buffer_pool_uninit>> pool_;
};

}  // namespace lcdfx::pipeline
