#include "lcdfx/shader.hpp"

#include <fmt/core.h>

#include "cpu/cpu_backend.hpp"
#include "effect/planner.hpp"
#include "lcdfx/options.hpp"
#include "pipeline/backends.hpp"
#include "pipeline/mask_file.hpp"

namespace lcdfx {
namespace {

effect::MaskTile checked_mask(const Look& look) {
  validate(look);
  return pipeline::load_mask(look);
}

void check_size(int width, int height, const char* name) {
  if (width < 1 || height < 1 || width > kMaxSide || height > kMaxSide) {
    throw Error::usage(
        fmt::format("the {} is {}x{}; each side must be from 1 to {}", name, width, height, kMaxSide));
  }
}

void check_frame(const Frame& frame, const char* name) {
  check_size(frame.width, frame.height, name);
  const PixelFormat& format = frame.format;
  bool valid = format.bits >= 8 && format.shift >= 0 &&
               format.bits + format.shift <= 8 * effect::sample_bytes(format) && format.chroma_shift_y >= 0 &&
               format.chroma_shift_y <= format.chroma_shift_x &&
               format.chroma_shift_x <= (format.rgb ? 0 : 1);
  for (const Channel& channel : format.channels) {
    valid &= channel.plane >= 0 && channel.plane < 4 && channel.offset >= 0 &&
             channel.offset < channel.step && channel.step <= 4;
  }
  for (int channel = 0; channel < 3; ++channel) valid &= format.channels[channel].plane != 3;
  if (!valid) throw Error::usage(fmt::format("the {} has a pixel format that lcdfx does not know", name));
  for (int plane = 0; plane < 4; ++plane) {
    const int row_bytes = effect::plane_extent(frame, plane).row_bytes;
    if (row_bytes > 0 &&
        (frame.planes[plane] == nullptr || std::abs(frame.stride_bytes[plane]) < row_bytes)) {
      throw Error::usage(fmt::format("plane {} of the {} needs memory, and a stride of at least {} bytes",
                                     plane, name, row_bytes));
    }
  }
}

void check_depth(const DepthMap& depth) {
  check_size(depth.width, depth.height, "depth map");
  if (const int row_bytes = effect::row_bytes_of(depth); std::abs(depth.stride_bytes) < row_bytes) {
    throw Error::usage(fmt::format("the depth map needs a stride of at least {} bytes", row_bytes));
  }
}

}  // namespace

struct Shader::State {
  effect::Planner planner;
  std::unique_ptr<Renderer> renderer;
  bool on_gpu;
  double last_seconds = 0;
};

Shader::Shader(std::unique_ptr<State> state) : state_(std::move(state)) {}
Shader::Shader(Shader&&) noexcept = default;
Shader& Shader::operator=(Shader&&) noexcept = default;
Shader::~Shader() = default;

Shader Shader::on_cpu(const Look& look, int threads) {
  return Shader(std::make_unique<State>(
      State{{look, checked_mask(look)},
            cpu::open_backend()->make_renderer(threads > 0 ? threads : pipeline::usable_cores()),
            false}));
}

Shader Shader::on_cuda(const Look& look, CUstream_st* stream) {
  return Shader(
      std::make_unique<State>(State{{look, checked_mask(look)}, pipeline::make_cuda_renderer(stream), true}));
}

void Shader::set_look(const Look& look) { state_->planner.set_look(look, checked_mask(look)); }

void Shader::shade(const Frame& source, const Frame& target, double seconds, const DepthMap& depth) {
  check_frame(source, "source");
  check_frame(target, "target");
  if (source.width != target.width || source.height != target.height)
    throw Error::usage("the source and the target differ in size");
  if (source.planes[0] == target.planes[0])
    throw Error::usage("the target must be other memory than the source");
  if (!std::isfinite(seconds)) throw Error::usage("the frame's time is not a number");
  const bool has_depth = depth.data != nullptr;
  if (has_depth) check_depth(depth);
  const auto any_in = [&](Memory memory) {
    return source.memory == memory || target.memory == memory || (has_depth && depth.memory == memory);
  };
  if (!state_->on_gpu && any_in(Memory::kDevice))
    throw Error::usage("a shader on the CPU cannot reach GPU memory");

  if (seconds < state_->last_seconds) state_->planner.restart();
  state_->last_seconds = seconds;
  const Renderer::Ticket ticket =
      state_->renderer->submit(state_->planner.plan(source, target, depth, seconds));
  if (any_in(Memory::kHost)) state_->renderer->wait(ticket);
}

}  // namespace lcdfx
