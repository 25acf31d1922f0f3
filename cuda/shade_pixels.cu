#include <algorithm>

#include "cuda/kernels.hpp"
#include "cuda/launch.cuh"
#include "cuda/quad_shader.cuh"

namespace lcdfx::cuda {
namespace {

using effect::FramePlan;

constexpr int kBandsPerBlock = 4;

/// Writes up to four samples of a channel, `step` apart, from index `first` of its row.
template <class Sample, Scope kScope>
struct SampleWriter {
  const Frame& target;
  bool aligned;

  __device__ void write(int channel, int row, int first, int step, int count, const float (&codes)[4]) const {
    const int shift = sizeof(Sample) == 1 ? 0 : target.format.shift;
    FourSamples<Sample> four;
#pragma unroll
    for (int i = 0; i < 4; ++i)
      four.values[i] = static_cast<Sample>(effect::round_to_code(codes[i]) << shift);
    Sample* out = effect::channel_row<Sample>(target, channel, row) + first * step;
    if (kScope == Scope::kUsual || (aligned && step == 1 && count == 4)) {
      *reinterpret_cast<FourSamples<Sample>*>(out) = four;
    } else {
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        if (i < count) out[i * step] = four.values[i];
      }
    }
  }

  __device__ void write_pixels(int channel, int y, int x, const float (&codes)[4]) const {
    write(channel, y, x, kScope == Scope::kUsual ? 1 : target.format.channels[channel].step,
          min(4, target.width - x), codes);
  }
};

template <class Sample, Scope kScope>
__global__ void __launch_bounds__(32 * kBandsPerBlock)
    shade(const __grid_constant__ FramePlan plan, const __grid_constant__ effect::CellGrid cells,
          int band_rows, bool aligned) {
  constexpr bool kUsual = kScope == Scope::kUsual;
  const Frame& target = plan.target;
  const PixelFormat& format = target.format;
  const int x = (blockIdx.x * 32 + threadIdx.x) * 4;
  const int top = (blockIdx.y * kBandsPerBlock + threadIdx.y) * band_rows;
  if (x >= target.width || top >= target.height) return;
  const int bottom = min(top + band_rows, target.height);
  const int shift_y = kUsual ? 1 : format.chroma_shift_y;
  const bool shares_chroma = kUsual || format.chroma_shift_x != 0;
  const auto source_row = [&](int y) { return min(y, plan.source.height - 1); };
  const SampleWriter<Sample, kScope> writer{target, aligned};

  QuadShader<kScope> quad(plan, cells, x);
  quad.prepare(source_row(top));
  await_previous_kernel();
  for (int pair = top; pair < bottom; pair += 1 + shift_y) {
    float chroma[4] = {};
#pragma unroll(kUsual ? 2 : 1)
    for (int y = pair; y <= pair + shift_y; ++y) {
      Rgb c[4];
      quad.shade(source_row(y), c);
      chroma[0] += c[0].g + c[1].g;
      chroma[1] += c[0].b + c[1].b;
      chroma[2] += c[2].g + c[3].g;
      chroma[3] += c[2].b + c[3].b;
      if (!kUsual && y >= bottom) break;
      writer.write_pixels(0, y, x, {c[0].r, c[1].r, c[2].r, c[3].r});
      if (!shares_chroma) {
        writer.write_pixels(1, y, x, {c[0].g, c[1].g, c[2].g, c[3].g});
        writer.write_pixels(2, y, x, {c[0].b, c[1].b, c[2].b, c[3].b});
      }
      if (!kUsual && format.alpha) {
        const auto alpha = [&](int i) {
          if (!plan.source.format.alpha) return plan.encoding.max_code;
          return effect::word_at(plan.source, effect::kAlpha, quad.column(i), source_row(y)) *
                 effect::alpha_scale(plan.source.format, format);
        };
        writer.write_pixels(effect::kAlpha, y, x, {alpha(0), alpha(1), alpha(2), alpha(3)});
      }
    }
    if (!shares_chroma) continue;
    // Full-range chroma can round to one more than the largest code.
    for (float& sum : chroma) sum = fminf(sum * (shift_y == 1 ? 0.25F : 0.5F), plan.encoding.max_code);
    const int row = pair >> shift_y;
    const int count = min(2, effect::covering(target.width - x, 1));
    if (kUsual || (effect::has_paired_chroma(format) && format.channels[1].offset == 0)) {
      writer.write(1, row, x, 1, 2 * count, chroma);
    } else {
      writer.write(1, row, x / 2, format.channels[1].step, count, {chroma[0], chroma[2]});
      writer.write(2, row, x / 2, format.channels[2].step, count, {chroma[1], chroma[3]});
    }
  }
}

Scope scope_of(const FramePlan& plan, bool aligned) {
  const PixelFormat& format = plan.target.format;
  if (!plan.fades_codes()) return Scope::kEverything;
  const bool usual_target = aligned && plan.target.width % 4 == 0 && plan.target.height % 2 == 0 &&
                            format.chroma_shift_y == 1 && !format.alpha && format.channels[0].step == 1 &&
                            effect::has_paired_chroma(format) && plan.encoding.transfer == Transfer::kSdr;
  const bool usual_look =
      plan.mask.blend == Blend::kMultiply && effect::is_straight(plan.fade) && !plan.show_fade;
  return usual_target && usual_look ? Scope::kUsual : Scope::kFadingCodes;
}

/// Taller bands reuse more, and shorter ones fill the GPU. A band should not straddle two rows of cells.
int band_rows_for(const FramePlan& plan) {
  if (const char* forced = getenv("LCDFX_BAND")) return atoi(forced);
  constexpr int kEnoughPixelsPerRow = 350'000;
  const int cell = static_cast<int>(blocks_for(plan.source.height, plan.layout.y.cells));
  const int most = std::clamp(plan.target.width * plan.target.height / kEnoughPixelsPerRow + 1, 6, 24) & ~1;
  for (int rows = most; rows > most / 2; rows -= 2) {
    if (cell % rows == 0 || rows % cell == 0) return rows;
  }
  return most;
}

template <class Sample>
void launch_shade(const FramePlan& plan, const effect::CellGrid& cells, cudaStream_t stream) {
  const bool aligned = has_aligned_rows(plan.target);
  const int band_rows = band_rows_for(plan);
  const dim3 block(32, kBandsPerBlock);
  const dim3 grid(blocks_for(plan.target.width, 4 * 32),
                  blocks_for(plan.target.height, band_rows * kBandsPerBlock));
  // Without sampling, the kernel before is someone else's, and may be writing the depth.
  const Start start = plan.show_fade ? Start::kAfterPrevious : Start::kBesidePrevious;
  switch (scope_of(plan, aligned)) {
    case Scope::kUsual:
      return launch<shade<Sample, Scope::kUsual>>(start, grid, block, stream, plan, cells, band_rows,
                                                  aligned);
    case Scope::kFadingCodes:
      return launch<shade<Sample, Scope::kFadingCodes>>(start, grid, block, stream, plan, cells, band_rows,
                                                        aligned);
    case Scope::kEverything:
      return launch<shade<Sample, Scope::kEverything>>(start, grid, block, stream, plan, cells, band_rows,
                                                       aligned);
  }
}

}  // namespace

void shade_pixels(const FramePlan& plan, effect::CellGrid cells, cudaStream_t stream) {
  if (plan.target.format.bits > 8) return launch_shade<std::uint16_t>(plan, cells, stream);
  launch_shade<std::uint8_t>(plan, cells, stream);
}

}  // namespace lcdfx::cuda
