#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>

#include "depth/scaler.hpp"

namespace lcdfx::depth {

/// One value for each pixel of a small picture, row after row.
template <class Value>
struct Grid {
  Size size;
  std::vector<Value> values;

  Grid() = default;
  explicit Grid(Size extent) : size(extent), values(area_of(extent)) {}

  Value* row(int y) { return values.data() + static_cast<std::ptrdiff_t>(y) * size.width; }
  [[nodiscard]] const Value* row(int y) const {
    return values.data() + static_cast<std::ptrdiff_t>(y) * size.width;
  }
};

using Field = Grid<float>;
using RgbaPicture = Grid<std::array<std::uint8_t, 4>>;

inline RgbaPicture rgba_picture_of(const AVFrame& rgba) {
  RgbaPicture picture(size_of(rgba));
  for (int y = 0; y < rgba.height; ++y)
    std::memcpy(picture.row(y), bytes_of_row(rgba, y), rgba.width * sizeof picture.values[0]);
  return picture;
}

/// A view of the field, as distances.
inline DepthMap map_of(const Field& field) {
  return {.data = reinterpret_cast<const std::uint8_t*>(field.values.data()),
          .stride_bytes = field.size.width * static_cast<std::ptrdiff_t>(sizeof(float)),
          .width = field.size.width,
          .height = field.size.height,
          .sample = DepthMap::Sample::kFloat,
          .scale = 1};
}

/// About `pixels` in all, `shape` times as wide as high, with sides that are multiples of `step`.
inline Size size_with_area(double pixels, double shape, int step) {
  const double width = std::sqrt(pixels * std::clamp(shape, 0.125, 8.0));
  const auto side = [&](double exact) {
    return step * std::max(1, static_cast<int>(std::lround(exact / step)));
  };
  return {side(width), side(pixels / width)};
}

}  // namespace lcdfx::depth
