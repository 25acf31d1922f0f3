#pragma once

#include "cuda/launch.cuh"
#include "effect/frame_plan.hpp"

namespace lcdfx::cuda {

/// A block takes a band of rows, and each of its threads four columns. With one warp to a block, the
/// compiler knows that what depends only on the rows is the same for all its threads.
struct Quad {
  int x, top, rows;

  /// Threads past the right edge repeat the last one's work, because the warp needs them for its rows.
  __device__ Quad(const Frame& target, int band_rows)
      : x(min(static_cast<int>(blockIdx.x * 32 + threadIdx.x) * 4, (target.width - 1) & ~3)),
        top(blockIdx.y * band_rows),
        rows(min(band_rows, target.height - top)) {}
};

/// Then each row of pixels gets two slots of its own.
__host__ __device__ inline bool skips_rows(const effect::FadePlan& fade) { return fade.texels_per_row > 2; }

inline int fade_slots_for(const effect::FadePlan& fade, int band_rows) {
  if (fade.source != effect::FadePlan::Source::kMap) return 2;
  if (skips_rows(fade)) return 2 * band_rows;
  return static_cast<int>(fade.texels_per_row * effect::to_float(band_rows - 1) + 0.01F) + 3;
}

/// The fade t for a quad. The rows of the map that its band needs are resampled first, all their loads at
/// once, into "slots" of shared memory that only this thread uses.
template <bool kUsual>
class QuadFade {
 public:
  __device__ QuadFade(const effect::FramePlan& plan, const Quad& quad, int slots) : fade_(plan.fade) {
    extern __shared__ float4 all_slots[];
    slots_ = all_slots + threadIdx.x;
    const int lane = threadIdx.x;
    const effect::Taps own = effect::fade_rows(fade_, min(quad.top + lane, plan.source.height - 1));
    const int first_row = __shfl_sync(kWholeWarp, own.first, 0);
    own_slot_ = 32 * (skips_rows(fade_) ? 2 * lane : own.first - first_row);
    own_weight_ = own.weight;

    const auto four = [](auto value) { return float4{value(0), value(1), value(2), value(3)}; };
    const auto column = [&](int i) { return min(quad.x + i, plan.source.width - 1); };
    if (fade_.source != effect::FadePlan::Source::kMap) {
      slots_[0] = slots_[32] = four([&](int i) { return effect::unmapped_column(fade_, column(i)); });
      return;
    }
    const int sparse_row = __shfl_sync(kWholeWarp, own.first, lane / 2) + lane % 2;
    const int own_row = min(skips_rows(fade_) ? sparse_row : first_row + lane, fade_.map.height - 1);
    effect::Taps taps[4];
#pragma unroll
    for (int i = 0; i < 4; ++i) taps[i] = effect::map_columns(fade_, column(i));
    effect::with_map_row(fade_.map, 0, [&](const auto* top, auto holes) {
#pragma unroll(kUsual ? 5 : 1)
      for (int slot = 0; slot < slots; ++slot) {
        const std::ptrdiff_t offset = __shfl_sync(kWholeWarp, own_row, slot) * fade_.map.stride_bytes;
        const auto* samples =
            reinterpret_cast<decltype(top)>(reinterpret_cast<const std::uint8_t*>(top) + offset);
        asm("" : "+l"(samples));  // Or the compiler works the row's address out again for each sample.
        const auto ramp = [&](unsigned texel) {
          return effect::ramp_of_sample(fade_, effect::to_float(__ldg(samples + texel)), holes);
        };
        slots_[32 * slot] = four([&](int i) {
          return effect::blend_ramps(ramp(taps[i].first), ramp(taps[i].second), taps[i].weight, holes);
        });
      }
    });
  }

  __device__ void write_row(int row, float (&t)[4]) const {
    const float4* slot = slots_ + __shfl_sync(kWholeWarp, own_slot_, row);
    const float weight = __shfl_sync(kWholeWarp, own_weight_, row);
    const float4 upper = slot[0];
    const float4 lower = slot[32];
    effect::with_fade_blend(fade_, [&](auto blend) {
      const auto value = [&](float first, float second) {
        return kUsual ? effect::saturate(blend(first, second, weight)) : blend(first, second, weight);
      };
      t[0] = value(upper.x, lower.x);
      t[1] = value(upper.y, lower.y);
      t[2] = value(upper.z, lower.z);
      t[3] = value(upper.w, lower.w);
    });
    if constexpr (!kUsual) {
      effect::shape_fade(fade_, [&](auto step) {
#pragma unroll
        for (float& value : t) value = step(value);
      });
    }
  }

 private:
  const effect::FadePlan& fade_;
  float4* slots_;
  int own_slot_;
  float own_weight_;
};

}  // namespace lcdfx::cuda
