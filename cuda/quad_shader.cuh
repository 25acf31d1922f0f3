#pragma once

#include "cuda/quad_fade.cuh"

namespace lcdfx::cuda {

using effect::Rgb;

/// How much of the effect a kernel is compiled for. The less, the fewer instructions and registers.
enum class Scope {
  /// Multiply, a straight fade and SDR, into 4:2:0 in aligned rows.
  kUsual,
  /// Anything that fades as code values.
  kFadingCodes,
  kEverything,
};

/// Works out four neighbouring columns of a band from top to bottom. The two ends of each one's fade stay in
/// registers until the row of cells or the line of the mask changes.
///
/// A warp shares the band, of 32 rows at most. Each thread looks one row up, and tells the others.
template <Scope kScope>
class QuadShader {
 public:
  /// Reads no cell, so the kernel that writes them may still be running.
  __device__ QuadShader(const effect::FramePlan& plan, const effect::CellGrid& cells, const Quad& quad,
                        int fade_slots)
      : plan_(plan),
        cells_(cells),
        x_(quad.x),
        fade_(plan, quad, fade_slots),
        cell_columns_(*reinterpret_cast<const int4*>(plan.layout.x.cell_of_pixel + quad.x)) {
    const int y = min(quad.top + static_cast<int>(threadIdx.x), plan.source.height - 1);
    own_line_ = plan.layout.y.cell_of_pixel[y] << 16 | plan.layout.mask_line_of_row[y];
    new_lines_ = __ballot_sync(kWholeWarp, own_line_ != __shfl_up_sync(kWholeWarp, own_line_, 1)) | 1;
    // Most bands have two lines of the mask: the first row's and the last's.
    for (const int row : {0, quad.rows - 1}) {
      const int mask_line = __shfl_sync(kWholeWarp, own_line_, row) & 0xffff;
#pragma unroll
      for (int channel = 0; channel < 3; ++channel)
        asm("prefetch.global.L1 [%0];" ::"l"(plan.layout.mask_line(mask_line, channel) + x_));
    }
  }

  __device__ void fade(int row, float (&t)[4]) const { fade_.write_row(row, t); }

  /// Gives the code values of the band's next row, which is row `y` of the source. In the usual scope,
  /// columns 1 and 3 give the chroma of their pair, summed.
  __device__ void shade(int row, int y, const float (&t)[4], Rgb (&codes)[4]) {
    if (new_lines_ >> row & 1) {
      const int line = __shfl_sync(kWholeWarp, own_line_, row);
      light(line >> 16, line & 0xffff);
    }
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      codes[i] = near_[i] + to_far_[i] * t[i];
      if constexpr (kScope == Scope::kEverything) codes[i] = finish(codes[i], i, y, t[i]);
      // Only the sum of a pair's chroma is used, so the first carries both near ends.
      if (kScope == Scope::kUsual && i % 2 == 1) {
        codes[i].g = codes[i - 1].g + to_far_[i].g * t[i];
        codes[i].b = codes[i - 1].b + to_far_[i].b * t[i];
      }
    }
  }

  [[nodiscard]] __device__ int column(int i) const { return min(x_ + i, plan_.source.width - 1); }

 private:
  __device__ void light(int cell_row, int mask_line) {
    const auto mask = [&](int channel) {
      return *reinterpret_cast<const float4*>(plan_.layout.mask_line(mask_line, channel) + x_);
    };
    const float4 r = mask(0), g = mask(1), b = mask(2);
    const Rgb masks[4] = {{r.x, g.x, b.x}, {r.y, g.y, b.y}, {r.z, g.z, b.z}, {r.w, g.w, b.w}};
    const int columns[4] = {cell_columns_.x, cell_columns_.y, cell_columns_.z, cell_columns_.w};
    Rgb colour, far;
    effect::Dimming dimming;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      if (i == 0 || columns[i] != columns[i - 1]) {
        colour =
            kScope != Scope::kUsual && plan_.show_fade ? effect::splat(1) : cells_.at(columns[i], cell_row);
        dimming = effect::dimming_of(plan_.mask, colour);
        far = as_faded(colour);
      }
      Rgb near = dimming(colour, masks[i]);
      if constexpr (kScope != Scope::kUsual) {
        if (plan_.mask.blend != Blend::kMultiply)
          effect::with_blend(plan_.mask, [&](auto blend) { near = blend(colour, masks[i]); });
        if (plan_.show_fade) near = effect::splat(0);
      }
      near_[i] = as_faded(near);
      to_far_[i] = far - near_[i];
      if (kScope == Scope::kUsual && i % 2 == 1) {
        near_[i - 1].g += near_[i].g;
        near_[i - 1].b += near_[i].b;
      }
    }
  }

  [[nodiscard]] __device__ Rgb encoded(Rgb colour) const {
    effect::encode(plan_.encoding, [&](auto step) { colour = step(colour); });
    return colour;
  }

  /// A colour in the form in which it is faded.
  [[nodiscard]] __device__ Rgb as_faded(Rgb colour) const {
    if constexpr (kScope == Scope::kUsual) {
      return plan_.encoding.to_codes(colour);
    } else {
      return kScope == Scope::kFadingCodes ? encoded(colour) : colour;
    }
  }

  [[nodiscard]] __device__ Rgb finish(Rgb colour, int i, int y, float t) const {
    if (plan_.beyond_original) {
      Rgb original = effect::words_at(plan_.source, column(i), y);
      effect::decode(plan_.decoding, [&](auto step) { original = step(original); });
      colour = effect::mix(near_[i], original, t);
    }
    return encoded(colour);
  }

  const effect::FramePlan& plan_;
  const effect::CellGrid& cells_;
  int x_;
  QuadFade<kScope == Scope::kUsual> fade_;
  int4 cell_columns_;
  int own_line_;
  unsigned new_lines_;
  Rgb near_[4], to_far_[4];
};

}  // namespace lcdfx::cuda
