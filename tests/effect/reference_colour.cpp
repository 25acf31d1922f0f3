#include "effect/reference.hpp"

namespace lcdfx::test::reference {
namespace {

/// Kr, Kg and Kb, from ITU-T H.273.
Colour weights_of(Matrix matrix) {
  switch (matrix) {
    case Matrix::kBt601: return {0.299, 0.587, 0.114};
    case Matrix::kBt2020: return {0.2627, 0.678, 0.0593};
    case Matrix::kSmpte240: return {0.212, 0.701, 0.087};
    case Matrix::kFcc: return {0.30, 0.59, 0.11};
    case Matrix::kBt709: break;
  }
  return {0.2126, 0.7152, 0.0722};
}

double weighted(const Colour& weights, const Colour& a) {
  return weights[0] * a[0] + weights[1] * a[1] + weights[2] * a[2];
}

double zero_code(const Picture& picture, int channel) {
  if (channel > 0) return 1 << (picture.format().bits - 1);
  return picture.colour().full_range ? 0 : 16 << (picture.format().bits - 8);
}

double code_span(const Picture& picture, int channel) {
  if (picture.colour().full_range) return picture.max_code();
  return (channel == 0 ? 219 : 224) << (picture.format().bits - 8);
}

// ITU-R BT.2100, tables 4 and 5.

constexpr double kPqM1 = 2610.0 / 16384;
constexpr double kPqM2 = 2523.0 / 4096 * 128;
constexpr double kPqC1 = 3424.0 / 4096;
constexpr double kPqC2 = 2413.0 / 4096 * 32;
constexpr double kPqC3 = 2392.0 / 4096 * 32;

double nits_of_pq(double signal) {
  const double e = std::pow(signal, 1 / kPqM2);
  return 10000 * std::pow(std::max(e - kPqC1, 0.0) / (kPqC2 - kPqC3 * e), 1 / kPqM1);
}

double pq_of_nits(double nits) {
  const double y = std::pow(nits / 10000, kPqM1);
  return std::pow((kPqC1 + kPqC2 * y) / (1 + kPqC3 * y), kPqM2);
}

constexpr double kHlgA = 0.17883277;
constexpr double kHlgB = 1 - 4 * kHlgA;
const double kHlgC = 0.5 - kHlgA * std::log(4 * kHlgA);

Colour nits_of_hlg(const Colour& signal) {
  const Colour scene = channels([&](int c) {
    return signal[c] <= 0.5 ? signal[c] * signal[c] / 3
                            : (std::exp((signal[c] - kHlgC) / kHlgA) + kHlgB) / 12;
  });
  return scaled(scene, 1000 * std::pow(weighted(weights_of(Matrix::kBt2020), scene), 0.2));
}

Colour hlg_of_nits(const Colour& nits) {
  const double luminance = weighted(weights_of(Matrix::kBt2020), nits) / 1000;
  if (luminance <= 0) return {0, 0, 0};
  const Colour scene = scaled(nits, std::pow(luminance, -0.2 / 1.2) / 1000);
  return channels([&](int c) {
    if (scene[c] <= 1.0 / 12) return std::sqrt(3 * scene[c]);
    return std::min(1.0, kHlgA * std::log(12 * scene[c] - kHlgB) + kHlgC);
  });
}

Judged<Colour> tone_mapped(const Colour& light) {
  const Colour narrow{weighted({1.6605, -0.5876, -0.0728}, light),
                      weighted({-0.1246, 1.1329, -0.0083}, light),
                      weighted({-0.0182, -0.1006, 1.1187}, light)};
  const double top = largest(narrow);
  // At the gamut's edge a channel is a difference of large terms, and the root is infinitely steep.
  const bool on_edge = std::ranges::any_of(narrow, [&](double v) { return std::abs(v) < 2e-4 * top; });
  return {raised(top > 0.5 ? scaled(narrow, (1 - 1 / (4 * top)) / top) : narrow, 1 / 2.2), on_edge};
}

}  // namespace

Colour codes_at(const Picture& picture, int x, int y) {
  return channels([&](int c) { return static_cast<double>(picture.code(c, x, y)); });
}

Colour signal_of_codes(const Picture& picture, const Colour& codes) {
  if (picture.format().rgb) return scaled(codes, 1.0 / picture.max_code());
  const auto [y, cb, cr] =
      channels([&](int c) { return (codes[c] - zero_code(picture, c)) / code_span(picture, c); });
  const auto [kr, kg, kb] = weights_of(picture.colour().matrix);
  const double red = y + 2 * (1 - kr) * cr;
  const double blue = y + 2 * (1 - kb) * cb;
  return {red, (y - kr * red - kb * blue) / kg, blue};
}

Colour codes_of_signal(const Picture& picture, const Colour& signal) {
  if (picture.format().rgb) return scaled(signal, picture.max_code());
  const Colour k = weights_of(picture.colour().matrix);
  const double y = weighted(k, signal);
  const Colour parts{y, (signal[2] - y) / (2 * (1 - k[2])), (signal[0] - y) / (2 * (1 - k[0]))};
  return channels([&](int c) { return zero_code(picture, c) + code_span(picture, c) * parts[c]; });
}

Judged<Colour> decoded(const Picture& source, const Picture& target, const Colour& codes) {
  const Colour signal = signal_of_codes(source, codes);
  if (source.colour().transfer == Transfer::kSdr) return {signal};
  const Colour legal = limited(signal, 1);
  const Colour nits = source.colour().transfer == Transfer::kHlg
                          ? nits_of_hlg(legal)
                          : channels([&](int c) { return nits_of_pq(legal[c]); });
  const Colour light = scaled(nits, 1.0 / 203);
  if (target.colour().transfer == Transfer::kSdr) return tone_mapped(light);
  return {raised(light, 1 / 2.2)};
}

Colour encoded(const Picture& target, const Colour& colour) {
  Colour signal = colour;
  if (target.colour().transfer != Transfer::kSdr) {
    const Colour nits = scaled(raised(colour, 2.2), 203);
    signal = target.colour().transfer == Transfer::kHlg
                 ? hlg_of_nits(nits)
                 : channels([&](int c) { return pq_of_nits(nits[c]); });
  }
  return limited(codes_of_signal(target, signal), target.max_code());
}

double peak_of(const Picture& source, const Picture& target) {
  if (source.colour().transfer == Transfer::kSdr || target.colour().transfer == Transfer::kSdr) return 1;
  return std::pow(std::max(1.0, source.colour().peak_nits / 203.0), 1 / 2.2);
}

}  // namespace lcdfx::test::reference
