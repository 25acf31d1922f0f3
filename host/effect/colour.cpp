#include "effect/colour.hpp"

namespace lcdfx::effect {
namespace {

Rgb luma_weights(Matrix matrix) {
  const auto from = [](float red, float blue) { return Rgb{red, 1 - red - blue, blue}; };
  switch (matrix) {
    case Matrix::kBt601: return from(0.299F, 0.114F);
    case Matrix::kBt2020: return from(0.2627F, 0.0593F);
    case Matrix::kSmpte240: return from(0.212F, 0.087F);
    case Matrix::kFcc: return from(0.30F, 0.11F);
    case Matrix::kBt709: break;
  }
  return from(0.2126F, 0.0722F);
}

float max_code(const PixelFormat& format) { return to_float((1 << format.bits) - 1); }

/// Each channel's code value is `zero + span * signal`.
struct CodeRange {
  Rgb zero, span;
};

CodeRange code_range(const Frame& frame) {
  const float unit = to_float(1 << (frame.format.bits - 8));
  if (frame.format.rgb) return {splat(0), splat(max_code(frame.format))};
  if (frame.colour.full_range) return {Rgb{0, 128, 128} * unit, splat(max_code(frame.format))};
  return {Rgb{16, 128, 128} * unit, Rgb{219, 224, 224} * unit};
}

constexpr Affine kIdentity{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};

}  // namespace

Decoding make_decoding(const Frame& source, const Frame& target) {
  Affine m = kIdentity;
  if (!source.format.rgb) {
    const Rgb w = luma_weights(source.colour.matrix);
    const float blue = 2 * (1 - w.b);
    const float red = 2 * (1 - w.r);
    m = {{1, 0, red}, {1, -blue * w.b / w.g, -red * w.r / w.g}, {1, blue, 0}, splat(0)};
  }
  const CodeRange range = code_range(source);
  const float word = to_float(1 << source.format.shift);
  const Rgb scale = per_channel(range.span * word, [](float span) { return 1 / span; });
  m = {m.row0 * scale, m.row1 * scale, m.row2 * scale, splat(0)};
  m.offset = m(range.zero * -word);

  const bool hdr = source.colour.transfer != Transfer::kSdr;
  const bool to_sdr = hdr && target.colour.transfer == Transfer::kSdr;
  const float peak =
      hdr && !to_sdr ? std::pow(greater(source.colour.peak_nits / kWhiteNits, 1.0F), 1 / kGamma) : 1;
  return {m, source.colour.transfer, to_sdr, peak};
}

Encoding make_encoding(const Frame& target) {
  Affine m = kIdentity;
  if (!target.format.rgb) {
    const Rgb w = luma_weights(target.colour.matrix);
    m = {w, (m.row2 - w) * (0.5F / (1 - w.b)), (m.row0 - w) * (0.5F / (1 - w.r)), splat(0)};
  }
  const CodeRange range = code_range(target);
  return {{m.row0 * range.span.r, m.row1 * range.span.g, m.row2 * range.span.b, range.zero},
          target.colour.transfer,
          max_code(target.format)};
}

}  // namespace lcdfx::effect
