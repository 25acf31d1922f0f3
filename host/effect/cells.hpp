#pragma once

#include "effect/samples.hpp"

// A cell's colour, and the brightness that automatic gain follows.
namespace lcdfx::effect {

/// One colour for each cell, as three planes.
struct CellGrid {
  float* values;
  int columns, rows;

  [[nodiscard]] LCDFX_PORTABLE float* row(int channel, int y) const {
    return values + static_cast<unsigned>((channel * rows + y) * columns);
  }
  [[nodiscard]] LCDFX_PORTABLE Rgb at(int x, int y) const {
    const int index = y * columns + x;
    const int plane = rows * columns;
    return {values[index], values[index + plane], values[index + 2 * plane]};
  }
  LCDFX_PORTABLE void set(int x, int y, Rgb colour) const {
    row(0, y)[x] = colour.r;
    row(1, y)[x] = colour.g;
    row(2, y)[x] = colour.b;
  }
};

/// A mean counts each pixel with the sample that covers it. This is how many of the pixels in
/// [begin, end) a sample covers, given that it covers one.
LCDFX_PORTABLE int pixels_covered(int sample, int shift, int begin, int end) {
  return lesser((sample + 1) << shift, end) - greater(sample << shift, begin);
}

/// The sum over the pixels in [begin, end), from sums for each column of samples.
LCDFX_PORTABLE std::uint64_t sum_over_pixels(const std::uint32_t* column_sums, int step, int shift, int begin,
                                             int end) {
  const int first = (begin >> shift) * step;
  const int last = ((end - 1) >> shift) * step;
  std::uint64_t sum = 0;
  const int count = ((end - 1) >> shift) - (begin >> shift) + 1;
  for (int i = 0; i < count; ++i) sum += column_sums[first + i * step];
  sum <<= shift;
  if ((begin & shift) != 0) sum -= column_sums[first];
  if ((end & shift) != 0) sum -= column_sums[last];
  return sum;
}

LCDFX_PORTABLE Rgb bilinear_words(const Frame& frame, float x, float y) {
  const Taps across = taps_at(x, frame.width);
  const Taps down = taps_at(y, frame.height);
  const auto along = [&](int row) {
    return mix(words_at(frame, across.first, row), words_at(frame, across.second, row), across.weight);
  };
  return mix(along(down.first), along(down.second), down.weight);
}

LCDFX_PORTABLE float grey_of(Rgb colour) { return (colour.r + colour.g + colour.b) * (1.0F / 3); }

// A frame's grey is summed in whole numbers, so that the order of the additions cannot change the gain.
using GreySum = unsigned long long;  // The type that CUDA adds atomically.
inline constexpr float kGreyUnits = 1 << 20;
inline constexpr int kGreyHistory = 1024;

LCDFX_PORTABLE GreySum grey_sum(Rgb colour, int pixels) {
  return static_cast<GreySum>(static_cast<unsigned>(static_cast<int>(grey_of(colour) * kGreyUnits))) *
         static_cast<unsigned>(pixels);
}

/// The frames of the last half second, in a ring of kGreyHistory sums.
struct GreyWindow {
  int newest;
  /// 0 when this frame is not measured.
  int frames;
  float pixels_per_frame;
};

LCDFX_PORTABLE float automatic_gain(const GreySum* history, GreyWindow window) {
  GreySum sum = 0;
  for (int age = 0; age < window.frames; ++age) sum += history[(window.newest - age) & (kGreyHistory - 1)];
  const float grey = to_float(sum) / (kGreyUnits * window.pixels_per_frame * to_float(window.frames));
  return clamp(0.4F / greater(grey, 0.01F), 1.0F, 10.0F);
}

}  // namespace lcdfx::effect
