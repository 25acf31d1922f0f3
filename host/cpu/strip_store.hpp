#pragma once

#include <bit>

#include "cpu/strip_fade.hpp"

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
      for_row(2 * count, [=, above = upper.channel(channel), below = lower.channel(channel)](int x) {
        sums[x] = above(x) + below(x);
      });
    }
    write_chroma_sums(y, scratch);
  }

  /// Two rows of 4:2:0 that share their line and their depth, in one pass. Most of a frame is such rows.
  void write_pair(int y, RgbRow near, RgbRow to_far, const StripFade::Pair& fade,
                  StripColours& scratch) const {
    Sample* above = effect::channel_row<Sample>(target_, 0, y) + left_;
    Sample* below = effect::channel_row<Sample>(target_, 0, y + 1) + left_;
    for_row(width_, [=, sums = scratch.row(), to_word = word_maker()](int x) {
      const auto t = [&](int row) {
        return effect::saturate(effect::mix(fade.upper[x], fade.lower[x], fade.weights[row]));
      };
      const Rgb base = near.at(x);
      const Rgb change = to_far.at(x);
      above[x] = to_word(base.r + change.r * t(0));
      below[x] = to_word(base.r + change.r * t(1));
      const Rgb both = base * 2 + change * (t(0) + t(1));
      sums.planes[1][x] = both.g;
      sums.planes[2][x] = both.b;
    });
    write_chroma_sums(y, scratch);
  }

 private:
  /// From each column's sum over two rows.
  void write_chroma_sums(int y, const StripColours& scratch) const {
    const int count = (width_ + 1) / 2;
    // Full-range chroma can round to one more than the largest code.
    const auto mean = [max = max_code_](const float* sums) {
      return [=](int x) { return effect::lesser((sums[2 * x] + sums[2 * x + 1]) * 0.25F, max); };
    };
    const auto blue = mean(scratch.planes[1].data());
    const auto red = mean(scratch.planes[2].data());
    const int row = y >> target_.format.chroma_shift_y;
    if (effect::has_paired_chroma(target_.format)) {
      // One word for each pair spares the compiler from interleaving bytes.
      using Pair = std::conditional_t<sizeof(Sample) == 1, std::uint16_t, std::uint32_t>;
      constexpr int kRedShift = std::endian::native == std::endian::little ? 8 * sizeof(Sample) : 0;
      Sample* out = effect::channel_row<Sample>(target_, 1, row) + left_;
      for_row(count, [=, shift = word_shift()](int x) {
        const unsigned both = effect::round_to_code(blue(x)) << (8 * sizeof(Sample) - kRedShift) |
                              effect::round_to_code(red(x)) << kRedShift;
        const auto pair = static_cast<Pair>(both << shift);
        std::memcpy(out + 2 * x, &pair, sizeof pair);
      });
    } else {
      write(1, row, left_ / 2, count, blue);
      write(2, row, left_ / 2, count, red);
    }
  }

  [[nodiscard]] int word_shift() const { return sizeof(Sample) == 1 ? 0 : target_.format.shift; }

  [[nodiscard]] auto word_maker() const {
    return [shift = word_shift()](float code) {
      return static_cast<Sample>(effect::round_to_code(code) << shift);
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
