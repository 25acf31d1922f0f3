#pragma once

#include "cpu/strip.hpp"

// From a strip's rows of floats into the target's planes.
namespace lcdfx::cpu {

/// A row of pixels whose values are `near + t * to_far`.
struct FadingRow {
  RgbRow near, to_far;
  const float* t;

  [[nodiscard]] auto channel(int index) const {
    return [base = near.planes[index], change = to_far.planes[index], fade = t](int x) {
      return base[x] + fade[x] * change[x];
    };
  }
};

template <class Sample>
class StripStore {
 public:
  StripStore(const effect::FramePlan& plan, Strip strip)
      : target_(plan.target),
        left_(strip.left),
        width_(std::min(strip.width, plan.target.width - strip.left)),
        max_code_(plan.encoding.max_code) {}

  /// A channel that has a sample for every pixel.
  template <class Code>
  void write_pixels(int channel, int y, Code code) const {
    write(channel, y, left_, width_, code);
  }

  /// The chroma that two rows share. Where rows do not share it, both are the same.
  void write_chroma(int y, const FadingRow& upper, const FadingRow& lower, StripColours& scratch) const {
    const int count = (width_ + 1) / 2;
    for (int channel = 1; channel < 3; ++channel) {
      float* sums = scratch.planes[channel].data();
      if (upper.near.planes[0] == lower.near.planes[0]) {
        const float* near = upper.near.planes[channel];
        const float* to_far = upper.to_far.planes[channel];
        for_row(2 * count, [=, above = upper.t, below = lower.t](int x) {
          sums[x] = 2 * near[x] + (above[x] + below[x]) * to_far[x];
        });
      } else {
        for_row(2 * count, [=, above = upper.channel(channel), below = lower.channel(channel)](int x) {
          sums[x] = above(x) + below(x);
        });
      }
    }
    // Full-range chroma can round to one more than the largest code.
    const auto mean = [max = max_code_](const float* sums) {
      return [=](int x) { return effect::lesser((sums[2 * x] + sums[2 * x + 1]) * 0.25F, max); };
    };
    const auto blue = mean(scratch.planes[1].data());
    const auto red = mean(scratch.planes[2].data());
    const int row = y >> target_.format.chroma_shift_y;
    if (effect::has_paired_chroma(target_.format)) {
      Sample* out = effect::channel_row<Sample>(target_, 1, row) + left_;
      for_row(count, [=, to_word = word_maker()](int x) {
        out[2 * x] = to_word(blue(x));
        out[2 * x + 1] = to_word(red(x));
      });
    } else {
      write(1, row, left_ / 2, count, blue);
      write(2, row, left_ / 2, count, red);
    }
  }

 private:
  [[nodiscard]] auto word_maker() const {
    return [shift = target_.format.shift](float code) {
      return static_cast<Sample>(effect::round_to_code(code) << (sizeof(Sample) == 1 ? 0 : shift));
    };
  }

  template <class Code>
  void write(int channel, int row, int first, int count, Code code) const {
    const int step = effect::channel_of(target_.format, channel).step;
    Sample* out = effect::channel_row<Sample>(target_, channel, row) + first * step;
    const auto to_word = word_maker();
    if (step == 1) {
      for_row(count, [=](int x) { out[x] = to_word(code(x)); });
      return;
    }
    std::array<Sample, kStripWidth> words;
    for_row(count, [&](int x) { words[x] = to_word(code(x)); });
    for (int x = 0; x < count; ++x) out[x * step] = words[x];
  }

  const Frame& target_;
  int left_, width_;
  float max_code_;
};

}  // namespace lcdfx::cpu
