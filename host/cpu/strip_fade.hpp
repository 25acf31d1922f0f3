#pragma once

#include <vector>

#include "cpu/strip.hpp"

namespace lcdfx::cpu {

/// The fade t along the rows of one strip, from top to bottom.
class StripFade {
 public:
  void fit(int map_width) { texel_ramps_.resize(map_width + 1); }

  void start(const effect::FadePlan& fade, Strip strip, int frame_width) {
    width_ = strip.width;
    const auto column = [=](int x) { return effect::lesser(strip.left + x, frame_width - 1); };
    if (fade.source == effect::FadePlan::Source::kMap) {
      texels_.prepare(width_, [&](int x) { return effect::map_columns(fade, column(x)).first; });
      for_row(width_, [&](int x) { weights_.values[x] = effect::map_columns(fade, column(x)).weight; });
      map_rows_ = {-1, -1};
    } else {
      for_row(width_, [&](int x) { values_[upper_].values[x] = effect::unmapped_column(fade, column(x)); });
      slopes_.values.fill(1);
      map_rows_ = {0, 0};
    }
  }

  void write_row(const effect::FadePlan& fade, int y, float* t) {
    const effect::FadeRow row = effect::fade_row(fade, y);
    if (map_rows_ != std::array{row.upper, row.lower}) move_to(fade, row);
    const float* values = values_[row.from_lower ? 1 - upper_ : upper_].data();
    const float* slopes = slopes_.data();
    const float offset = row.offset;
    if (effect::is_straight(fade)) {
      for_row(width_, [=](int x) { t[x] = effect::saturate(values[x] + offset * slopes[x]); });
      return;
    }
    for_row(width_, [=](int x) { t[x] = values[x] + offset * slopes[x]; });
    effect::shape_fade(fade, [&](auto step) { for_row(width_, [=](int x) { t[x] = step(t[x]); }); });
  }

 private:
  void move_to(const effect::FadePlan& fade, effect::FadeRow row) {
    if (row.upper == map_rows_[1]) {
      upper_ = 1 - upper_;
    } else {
      resample(fade, row.upper, values_[upper_].data());
    }
    resample(fade, row.lower, values_[1 - upper_].data());
    const float* upper = values_[upper_].data();
    const float* lower = values_[1 - upper_].data();
    for_row(width_, [&](int x) { slopes_.values[x] = effect::slope_between(upper[x], lower[x]); });
    map_rows_ = {row.upper, row.lower};
  }

  void resample(const effect::FadePlan& shared_fade, int map_row, float* out) {
    const effect::FadePlan fade = shared_fade;
    float* ramps = texel_ramps_.data();
    const int first = texels_.first();
    const int count = std::min(texels_.count() + 1, fade.map.width - first);
    effect::with_map_row(fade.map, map_row, [&](const auto* samples) {
      for_row(count, [&](int i) { ramps[i] = effect::ramp_of_sample(fade, samples[first + i]); });
    });
    ramps[count] = ramps[count - 1];
    float* right = right_ramps_.data();
    texels_.spread(ramps, out);
    texels_.spread(ramps + 1, right);
    for_row(width_, [&](int x) { out[x] = effect::blend_ramps(out[x], right[x], weights_.values[x]); });
  }

  int width_ = 0;
  Spreader texels_;
  std::vector<float> texel_ramps_;
  StripFloats weights_{}, right_ramps_{}, slopes_{};
  /// The two map rows around the current one swap places as the strip is walked.
  std::array<StripFloats, 2> values_{};
  int upper_ = 0;
  std::array<int, 2> map_rows_{};
};

}  // namespace lcdfx::cpu
