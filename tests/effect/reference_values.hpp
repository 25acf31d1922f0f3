#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "effect/scene.hpp"

// The reference is docs/effect.md in double precision: slow, plain, and sharing no code with the product.
namespace lcdfx::test::reference {

/// The colour whose channel c is `value(c)`.
template <class Value>
Colour channels(Value value) {
  return {value(0), value(1), value(2)};
}

inline Colour scaled(const Colour& a, double factor) {
  return channels([&](int c) { return a[c] * factor; });
}

inline Colour between(const Colour& a, const Colour& b, double t) {
  return channels([&](int c) { return a[c] + (b[c] - a[c]) * t; });
}

inline Colour limited(const Colour& a, double top) {
  return channels([&](int c) { return std::clamp(a[c], 0.0, top); });
}

inline Colour raised(const Colour& a, double exponent) {
  return channels([&](int c) { return std::pow(std::max(a[c], 0.0), exponent); });
}

inline double largest(const Colour& a) { return std::max({a[0], a[1], a[2]}); }
inline double grey(const Colour& a) { return (a[0] + a[1] + a[2]) / 3; }
inline double luma(const Colour& a) { return 0.2126 * a[0] + 0.7152 * a[1] + 0.0722 * a[2]; }

inline double ease(double v) {
  const double t = std::clamp(v, 0.0, 1.0);
  return 3 * t * t - 2 * t * t * t;
}

/// A value is in doubt when it lies so near a step in the formulas that floats may land on the other side.
template <class Value>
struct Judged {
  Value value{};
  bool in_doubt = false;
};

template <class Value>
class Grid {
 public:
  template <class Fill>
  Grid(Size size, Fill fill) : size_(size) {
    for_each_pixel(size, [&](int x, int y) { values_.push_back(fill(x, y)); });
  }

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] const std::vector<Value>& values() const { return values_; }

  /// The edge is repeated outward.
  [[nodiscard]] const Value& at(int x, int y) const {
    return values_[std::clamp(y, 0, size_.height - 1) * size_.width + std::clamp(x, 0, size_.width - 1)];
  }

 private:
  Size size_;
  std::vector<Value> values_;
};

/// Sample (i, j) has its centre at (i + 0.5, j + 0.5). Blends along the rows first.
template <class Sample, class Blend>
auto bilinear(Size size, double x, double y, Sample sample, Blend blend) {
  const double u = std::clamp(x - 0.5, 0.0, size.width - 1.0);
  const double v = std::clamp(y - 0.5, 0.0, size.height - 1.0);
  const int left = static_cast<int>(u);
  const int top = static_cast<int>(v);
  const int right = std::min(left + 1, size.width - 1);
  const int bottom = std::min(top + 1, size.height - 1);
  return blend(blend(sample(left, top), sample(right, top), u - left),
               blend(sample(left, bottom), sample(right, bottom), u - left), v - top);
}

}  // namespace lcdfx::test::reference
