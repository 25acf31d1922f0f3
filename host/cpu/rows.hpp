#pragma once

#include <array>

#include "effect/frame_plan.hpp"

// Loops over a row, shaped so that the compiler vectorises them.
namespace lcdfx::cpu {

using effect::Rgb;

/// Calls `body(x)` for x from 0 to count - 1. No call may depend on another's writes.
template <class Body>
inline void for_row(int count, Body body) {
#ifdef __clang__
#pragma clang loop vectorize(assume_safety)
#else
#pragma GCC ivdep
#endif
  for (int x = 0; x < count; ++x) body(x);
}

/// A row of colours, as three planes that someone else owns.
struct RgbRow {
  std::array<float*, 3> planes;

  [[nodiscard]] Rgb at(int x) const { return {planes[0][x], planes[1][x], planes[2][x]}; }
  void set(int x, Rgb colour) const {
    planes[0][x] = colour.r;
    planes[1][x] = colour.g;
    planes[2][x] = colour.b;
  }

  /// The `each` of the effect's functions.
  [[nodiscard]] auto each(int count) const {
    return [row = *this, count](auto step) { for_row(count, [=](int x) { row.set(x, step(row.at(x))); }); };
  }
};

inline RgbRow row_of(const effect::CellGrid& cells, int y) {
  return {{cells.row(0, y), cells.row(1, y), cells.row(2, y)}};
}

/// Calls `use` with a value of the type that holds the format's samples.
template <class Use>
inline void with_sample_type(const PixelFormat& format, Use use) {
  if (format.bits > 8) {
    use(std::uint16_t{});
  } else {
    use(std::uint8_t{});
  }
}

/// Calls `use(step)`, with a constant for the steps of planar and semi-planar frames.
template <class Use>
inline void with_step(int step, Use use) {
  if (step == 1) {
    use(std::integral_constant<int, 1>{});
  } else if (step == 2) {
    use(std::integral_constant<int, 2>{});
  } else {
    use(step);
  }
}

/// The words of `count` pixels from the even column `left`. Writes one more if chroma is shared.
inline void load_words(const Frame& frame, int channel, int y, int left, int count, float* words) {
  const int shift = effect::shift_x(frame.format, channel);
  with_sample_type(frame.format, [&]<class Sample>(Sample) {
    with_step(effect::channel_of(frame.format, channel).step, [&](auto step) {
      const Sample* row =
          effect::channel_row<const Sample>(frame, channel, y >> effect::shift_y(frame.format, channel)) +
          (left >> shift) * step;
      if (shift == 0) {
        for_row(count, [=](int x) { words[x] = row[x * step]; });
      } else {
        for_row((count + 1) / 2, [=](int x) { words[2 * x] = words[2 * x + 1] = row[x * step]; });
      }
    });
  });
}

}  // namespace lcdfx::cpu
