#include "pipeline/canvas_pool.hpp"

extern "C" {
#include <libavutil/hwcontext.h>
#include <libavutil/imgutils.h>
}

#include "media/pixel_formats.hpp"

namespace lcdfx::pipeline {
namespace {

/// Encoders read rows in vectors, and a little past the last.
constexpr int kRowAlignment = 64;

using Allocation = std::shared_ptr<std::uint8_t>;

}  // namespace

CanvasPool::CanvasPool(Backend& backend, media::VideoFormat format, Memory memory, AVBufferRef* gpu_frames)
    : backend_(backend), format_(std::move(format)), memory_(memory), gpu_frames_(gpu_frames) {
  const int bytes = media::check(
      av_image_get_buffer_size(format_.pixel_format, format_.size.width, format_.size.height, kRowAlignment),
      "the output's size");
  pool_.reset(media::allocated(av_buffer_pool_init2(bytes + kRowAlignment, this, allocate, nullptr)));
}

AVBufferRef* CanvasPool::allocate(void* self, std::size_t bytes) {
  CanvasPool& pool = *static_cast<CanvasPool*>(self);
  try {
    const bool host = pool.memory_ == Memory::kHost;
    auto* owner =
        new Allocation(host ? pool.backend_.allocate_host(bytes) : pool.backend_.allocate_local(bytes));
    // Some formats have padding bytes, which would carry old memory into the output.
    if (host) std::memset(owner->get(), 0, bytes);
    return av_buffer_create(
        owner->get(), bytes, [](void* kept, std::uint8_t*) { delete static_cast<Allocation*>(kept); }, owner,
        0);
  } catch (...) {
    pool.failure_ = std::current_exception();
    return nullptr;
  }
}

Canvas CanvasPool::take() {
  media::FramePtr frame = media::make_frame();
  if (gpu_frames_ != nullptr) {
    media::check(av_hwframe_get_buffer(gpu_frames_, frame.get(), 0), "making a frame on the GPU");
  } else {
    frame->buf[0] = av_buffer_pool_get(pool_.get());
    if (failure_) std::rethrow_exception(failure_);
    frame->format = format_.pixel_format;
    frame->width = format_.size.width;
    frame->height = format_.size.height;
    av_image_fill_arrays(frame->data, frame->linesize, media::allocated(frame->buf[0])->data,
                         format_.pixel_format, frame->width, frame->height, kRowAlignment);
  }
  format_.tag(*frame);
  Frame view = media::view_of(*frame);
  view.memory = memory_;
  return {std::move(frame), view};
}

}  // namespace lcdfx::pipeline
