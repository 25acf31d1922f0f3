#include <algorithm>

#include "cuda/kernels.hpp"
#include "cuda/quad_shader.cuh"

namespace lcdfx::cuda {
namespace {

using effect::FramePlan;

/// Samples that one instruction stores when they are aligned.
template <class Sample, int kCount>
struct alignas(kCount * sizeof(Sample)) Samples {
  Sample values[kCount];

  __device__ Samples(const float (&codes)[kCount], int shift) {
#pragma unroll
    for (int i = 0; i < kCount; ++i)
      values[i] = static_cast<Sample>(effect::round_to_code(codes[i]) << (sizeof(Sample) == 1 ? 0 : shift));
  }

  __device__ void store(void* to) const { *static_cast<Samples*>(to) = *this; }
};

struct Bands {
  int rows, fade_slots;
};

/// Full-range chroma can round to one more than the largest code.
__device__ void to_means(float (&sums)[4], float share, float max_code) {
#pragma unroll
  for (float& sum : sums) sum = fminf(sum * share, max_code);
}

// Turing and the smaller Ampere chips hold at most 16 blocks in a multiprocessor.
#if __CUDA_ARCH__ < 890 && __CUDA_ARCH__ != 800
constexpr int kResidentBlocks = 16;
#else
constexpr int kResidentBlocks = 22;
#endif

template <class Sample>
__global__ void __launch_bounds__(32, kResidentBlocks)
    shade_usual(const __grid_constant__ FramePlan plan, const __grid_constant__ effect::CellGrid cells,
                Bands bands, bool paired) {
  const Frame& target = plan.target;
  const int shift = target.format.shift;
  const Quad quad(target, bands.rows);
  QuadShader<Scope::kUsual> shader(plan, cells, quad, bands.fade_slots);
  std::uint8_t* luma = target.planes[0] + quad.top * target.stride_bytes[0] + quad.x * sizeof(Sample);
  std::ptrdiff_t chroma_at =
      quad.top / 2 * target.stride_bytes[1] + (paired ? quad.x : quad.x / 2) * sizeof(Sample);
  await_previous_kernel();
  release_next_kernel();
  for (int pair = 0; pair < quad.rows; pair += 2, chroma_at += target.stride_bytes[1]) {
    float t[2][4];
    shader.fade(pair, t[0]);
    shader.fade(pair + 1, t[1]);
    Rgb c[2][4];
#pragma unroll
    for (int i = 0; i < 2; ++i, luma += target.stride_bytes[0]) {
      shader.shade(pair + i, 0, t[i], c[i]);
      Samples<Sample, 4>({c[i][0].r, c[i][1].r, c[i][2].r, c[i][3].r}, shift).store(luma);
    }
    float chroma[4] = {c[0][1].g + c[1][1].g, c[0][1].b + c[1][1].b, c[0][3].g + c[1][3].g,
                       c[0][3].b + c[1][3].b};
    to_means(chroma, 0.25F, plan.encoding.max_code);
    if (paired) {
      Samples<Sample, 4>(chroma, shift).store(target.planes[1] + chroma_at);
    } else {
      Samples<Sample, 2>({chroma[0], chroma[2]}, shift).store(target.planes[1] + chroma_at);
      Samples<Sample, 2>({chroma[1], chroma[3]}, shift).store(target.planes[2] + chroma_at);
    }
  }
}

template <class Sample, Scope kScope>
__global__ void __launch_bounds__(32)
    shade_any(const __grid_constant__ FramePlan plan, const __grid_constant__ effect::CellGrid cells,
              Bands bands, bool aligned) {
  const Frame& target = plan.target;
  const PixelFormat& format = target.format;
  const Quad quad(target, bands.rows);
  const int columns = min(4, target.width - quad.x);
  const auto write = [&](int channel, int y, int count, const float(&codes)[4]) {
    const int step = format.channels[channel].step;
    const Samples<Sample, 4> samples(codes, format.shift);
    Sample* out = effect::channel_row<Sample>(target, channel, y >> effect::shift_y(format, channel)) +
                  (quad.x >> effect::shift_x(format, channel)) * step;
    if (aligned && step == 1 && count == 4) return samples.store(out);
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      if (i < count) out[i * step] = samples.values[i];
    }
  };

  QuadShader<kScope> shader(plan, cells, quad, bands.fade_slots);
  await_previous_kernel();
  float chroma[4] = {};
#pragma unroll 1
  for (int row = 0; row < effect::covering(quad.rows, format.chroma_shift_y) << format.chroma_shift_y;
       ++row) {
    const int y = quad.top + row;
    const int source_y = min(y, plan.source.height - 1);
    float t[4];
    shader.fade(row, t);
    Rgb c[4];
    shader.shade(row, source_y, t, c);
    if (row < quad.rows) write(0, y, columns, {c[0].r, c[1].r, c[2].r, c[3].r});
    if (row < quad.rows && format.alpha) {
      const auto alpha = [&](int i) {
        if (!plan.source.format.alpha) return plan.encoding.max_code;
        return effect::word_at(plan.source, effect::kAlpha, shader.column(i), source_y) *
               effect::alpha_scale(plan.source.format, format);
      };
      write(effect::kAlpha, y, columns, {alpha(0), alpha(1), alpha(2), alpha(3)});
    }
    if (format.chroma_shift_x == 0) {
      write(1, y, columns, {c[0].g, c[1].g, c[2].g, c[3].g});
      write(2, y, columns, {c[0].b, c[1].b, c[2].b, c[3].b});
      continue;
    }
    chroma[0] += c[0].g + c[1].g;
    chroma[1] += c[0].b + c[1].b;
    chroma[2] += c[2].g + c[3].g;
    chroma[3] += c[2].b + c[3].b;
    if ((row & format.chroma_shift_y) != format.chroma_shift_y) continue;
    to_means(chroma, format.chroma_shift_y == 1 ? 0.25F : 0.5F, plan.encoding.max_code);
    write(1, y, effect::covering(columns, 1), {chroma[0], chroma[2]});
    write(2, y, effect::covering(columns, 1), {chroma[1], chroma[3]});
    chroma[0] = chroma[1] = chroma[2] = chroma[3] = 0;
  }
}

bool is_usual(const FramePlan& plan) {
  const Frame& target = plan.target;
  const auto& channels = target.format.channels;
  const bool nv12_like =
      std::equal(channels.begin(), channels.begin() + 3, PixelFormat::nv12().channels.begin());
  const bool planar = std::equal(channels.begin(), channels.begin() + 3, PixelFormat{}.channels.begin()) &&
                      target.stride_bytes[1] == target.stride_bytes[2];
  return (nv12_like || planar) && target.format.chroma_shift_y == 1 && !target.format.alpha &&
         target.width % 4 == 0 && target.height % 2 == 0 && plan.encoding.transfer == Transfer::kSdr &&
         plan.mask.blend == Blend::kMultiply && effect::is_straight(plan.fade) && !plan.show_fade;
}

/// Taller bands reuse more, and shorter ones fill the GPU. A band should not straddle two rows of cells.
Bands bands_for(const FramePlan& plan) {
  constexpr int kPixelsPerBandRow = 175'000;
  const int cell = groups_for(plan.source.height, plan.layout.y.cells);
  constexpr int kMostFadeSlots = 10;
  int most = std::clamp(plan.target.width * plan.target.height / kPixelsPerBandRow + 1, 6, 24) & ~1;
  while (fade_slots_for(plan.fade, most) > kMostFadeSlots) most -= 2;
  int rows = most;
  while (rows > most / 2 && cell % rows != 0 && rows % cell != 0) rows -= 2;
  if (rows <= most / 2) rows = most;
  return {rows, fade_slots_for(plan.fade, rows)};
}

template <class Sample>
void launch_shade(const FramePlan& plan, const effect::CellGrid& cells, cudaStream_t stream) {
  const bool aligned = has_aligned_rows(plan.target, 4 * sizeof(Sample));
  const Bands bands = bands_for(plan);
  const dim3 block(32);
  const dim3 grid(groups_for(plan.target.width, 4 * 32), groups_for(plan.target.height, bands.rows));
  const std::size_t shared_bytes = bands.fade_slots * 32 * sizeof(float4);
  // Without sampling, the kernel before is someone else's, and may be writing the depth.
  const Start start = plan.show_fade ? Start::kAfterPrevious : Start::kBesidePrevious;
  if (!plan.fades_codes()) {
    launch<shade_any<Sample, Scope::kEverything>>(start, {grid, block, shared_bytes}, stream, plan, cells,
                                                  bands, aligned);
  } else if (aligned && is_usual(plan)) {
    launch<shade_usual<Sample>>(start, {grid, block, shared_bytes}, stream, plan, cells, bands,
                                effect::has_paired_chroma(plan.target.format));
  } else {
    launch<shade_any<Sample, Scope::kFadingCodes>>(start, {grid, block, shared_bytes}, stream, plan, cells,
                                                   bands, aligned);
  }
}

}  // namespace

void shade_pixels(const FramePlan& plan, effect::CellGrid cells, cudaStream_t stream) {
  if (plan.target.format.bits > 8) return launch_shade<std::uint16_t>(plan, cells, stream);
  launch_shade<std::uint8_t>(plan, cells, stream);
}

}  // namespace lcdfx::cuda
