#pragma once

#include <optional>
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
      for_row(width_, [&](int x) {
        values_[0].values[x] = values_[1].values[x] = effect::unmapped_column(fade, column(x));
      });
      map_rows_ = {0, 0};
    }
  }

  /// The values above and below two rows, and each row's weight.
  struct Pair {
    const float *upper, *lower;
    std::array<float, 2> weights;
  };

  /// Nothing unless rows y and y + 1 are a plain mix of the same two rows of the map.
  std::optional<Pair> plain_pair(const effect::FadePlan& fade, int y) {
    const effect::Taps rows = effect::fade_rows(fade, y);
    const effect::Taps next = effect::fade_rows(fade, y + 1);
    if (!effect::is_straight(fade) || fade.map.has_holes || rows.first != next.first) return std::nullopt;
    move_to(fade, rows);
    return Pair{values_[upper_].data(), values_[1 - upper_].data(), {rows.weight, next.weight}};
  }

  void write_row(const effect::FadePlan& fade, int y, float* t) {
    const effect::Taps rows = effect::fade_rows(fade, y);
    move_to(fade, rows);
    const float* upper = values_[upper_].data();
    const float* lower = values_[1 - upper_].data();
    const float weight = rows.weight;
    const bool straight = effect::is_straight(fade);
    effect::with_fade_blend(fade, [&](auto blend) {
      if (straight)
        return for_row(width_, [=](int x) { t[x] = effect::saturate(blend(upper[x], lower[x], weight)); });
      for_row(width_, [=](int x) { t[x] = blend(upper[x], lower[x], weight); });
    });
    if (!straight)
      effect::shape_fade(fade, [&](auto step) { for_row(width_, [=](int x) { t[x] = step(t[x]); }); });
  }

 private:
  void move_to(const effect::FadePlan& fade, effect::Taps rows) {
    if (map_rows_ == std::array{rows.first, rows.second}) return;
    if (rows.first == map_rows_[1]) {
      upper_ = 1 - upper_;
    } else {
      resample(fade, rows.first, values_[upper_].data());
    }
    resample(fade, rows.second, values_[1 - upper_].data());
    map_rows_ = {rows.first, rows.second};
  }

  void resample(const effect::FadePlan& shared_fade, int map_row, float* out) {
    const effect::FadePlan fade = shared_fade;
    float* ramps = texel_ramps_.data();
    const int first = texels_.first();
    const int count = std::min(texels_.count() + 1, fade.map.width - first);
    float* right = right_ramps_.data();
    effect::with_map_row(fade.map, map_row, [&](const auto* samples, auto holes) {
      for_row(count, [&](int i) { ramps[i] = effect::ramp_of_sample(fade, samples[first + i], holes); });
    });
    ramps[count] = ramps[count - 1];
    if (!fade.map.has_holes && texels_.has_long_runs())
      return texels_.spread_mixed(ramps, weights_.data(), out);
    texels_.spread(ramps, out);
    texels_.spread(ramps + 1, right);
    effect::with_fade_blend(fade, [&](auto blend) {
      for_row(width_, [&](int x) { out[x] = blend(out[x], right[x], weights_.values[x]); });
    });
  }

  int width_ = 0;
  Spreader texels_;
  std::vector<float> texel_ramps_;
  StripFloats weights_{}, right_ramps_{};
  /// The two map rows around the current one swap places as the strip is walked.
  std::array<StripFloats, 2> values_{};
  int upper_ = 0;
  std::array<int, 2> map_rows_{};
};

}  // namespace lcdfx::cpu
