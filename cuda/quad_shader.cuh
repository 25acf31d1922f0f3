#pragma once

#include "effect/frame_plan.hpp"

namespace lcdfx::cuda {

using effect::Rgb;

/// How much of the effect a kernel is compiled for. The less, the fewer registers it needs.
enum class Scope {
  /// Multiply, a straight fade and SDR, into 4:2:0 with paired chroma in aligned rows.
  kUsual,
  /// Anything that fades as code values.
  kFadingCodes,
  kEverything,
};

/// Works out four neighbouring columns from top to bottom. The two ends of each one's fade stay in registers
/// until the row of cells or the line of the mask changes, and its depth until the map's rows do.
template <Scope kScope>
class QuadShader {
 public:
  __device__ QuadShader(const effect::FramePlan& plan, const effect::CellGrid& cells, int x)
      : plan_(plan),
        cells_(cells),
        x_(x),
        cell_columns_(*reinterpret_cast<const int4*>(plan.layout.x.cell_of_pixel + x)) {
    if (mapped()) return;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      upper_[i] = lower_[i] = effect::unmapped_column(plan.fade, column(i));
      slopes_[i] = 1;
    }
    upper_row_ = lower_row_ = 0;
  }

  /// Reads what a row needs but for its cells, which an earlier kernel may still be writing.
  __device__ void prepare(int y) { follow_map(effect::fade_row(plan_.fade, y)); }

  __device__ void shade(int y, Rgb (&codes)[4]) {
    const int cell_row = plan_.layout.y.cell_of_pixel[y];
    const int mask_line = plan_.layout.mask_line_of_row[y];
    const effect::FadeRow row = effect::fade_row(plan_.fade, y);
    follow_map(row);
    if (cell_row != cell_row_ || mask_line != mask_line_) light(cell_row, mask_line);
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      float t = (row.from_lower ? lower_[i] : upper_[i]) + row.offset * slopes_[i];
      if constexpr (kScope == Scope::kUsual) {
        t = effect::saturate(t);
      } else {
        effect::shape_fade(plan_.fade, [&](auto step) { t = step(t); });
      }
      codes[i] = near_[i] + to_far_[i] * t;
      if constexpr (kScope == Scope::kEverything) codes[i] = finish(codes[i], i, y, t);
    }
  }

  [[nodiscard]] __device__ int column(int i) const { return min(x_ + i, plan_.source.width - 1); }

 private:
  [[nodiscard]] __device__ bool mapped() const { return plan_.fade.source == effect::FadePlan::Source::kMap; }

  __device__ void follow_map(effect::FadeRow row) {
    if (row.upper == upper_row_) return;
    const bool steps_down = row.upper == lower_row_;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const effect::Taps taps = effect::map_columns(plan_.fade, column(i));
      upper_[i] = steps_down ? lower_[i] : effect::map_ramp(plan_.fade, taps, row.upper);
      lower_[i] = effect::map_ramp(plan_.fade, taps, row.lower);
      slopes_[i] = effect::slope_between(upper_[i], lower_[i]);
    }
    upper_row_ = row.upper;
    lower_row_ = row.lower;
  }

  __device__ void light(int cell_row, int mask_line) {
    const auto mask = [&](int channel) {
      return *reinterpret_cast<const float4*>(plan_.layout.mask_line(mask_line, channel) + x_);
    };
    const float4 r = mask(0), g = mask(1), b = mask(2);
    const Rgb masks[4] = {{r.x, g.x, b.x}, {r.y, g.y, b.y}, {r.z, g.z, b.z}, {r.w, g.w, b.w}};
    const int columns[4] = {cell_columns_.x, cell_columns_.y, cell_columns_.z, cell_columns_.w};
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      Rgb far = cells_.at(columns[i], cell_row);
      Rgb near;
      if constexpr (kScope == Scope::kUsual) {
        near = plan_.encoding.to_codes(effect::multiply(plan_.mask, far, masks[i]));
        far = plan_.encoding.to_codes(far);
      } else {
        effect::with_blend(plan_.mask, [&](auto blend) { near = blend(far, masks[i]); });
        if (plan_.show_fade) near = effect::splat(0), far = effect::splat(1);
        if constexpr (kScope == Scope::kFadingCodes) near = encoded(near), far = encoded(far);
      }
      near_[i] = near;
      to_far_[i] = far - near;
    }
    cell_row_ = cell_row;
    mask_line_ = mask_line;
  }

  [[nodiscard]] __device__ Rgb encoded(Rgb colour) const {
    effect::encode(plan_.encoding, [&](auto step) { colour = step(colour); });
    return colour;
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
  int4 cell_columns_;
  int cell_row_ = -1;
  int mask_line_ = -1;
  Rgb near_[4], to_far_[4];
  int upper_row_ = -1;
  int lower_row_ = -1;
  float upper_[4], lower_[4], slopes_[4];
};

}  // namespace lcdfx::cuda
