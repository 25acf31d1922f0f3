#pragma once

#include "effect/arithmetic.hpp"
#include "lcdfx/frame.hpp"

// The effect works on gamma-encoded R'G'B' where 1 is white; for HDR, 1 is 203 nits.
namespace lcdfx::effect {

inline constexpr float kGamma = 2.2F;
inline constexpr float kWhiteNits = 203;

struct Affine {
  Rgb row0, row1, row2, offset;

  [[nodiscard]] LCDFX_PORTABLE Rgb operator()(Rgb v) const {
    const auto row = [v](Rgb weights, float sum) {
      return sum + weights.r * v.r + weights.g * v.g + weights.b * v.b;
    };
    return {row(row0, offset.r), row(row1, offset.g), row(row2, offset.b)};
  }
};

/// From a source's stored words to the effect's colours.
struct Decoding {
  Affine to_signal;
  Transfer transfer;
  /// The target cannot show HDR.
  bool to_sdr;
  /// The effect's value for the brightest colour: 1 unless HDR is kept.
  float peak;
};

/// From the effect's colours to a target's code values.
struct Encoding {
  Affine to_codes;
  Transfer transfer;
  float max_code;

  [[nodiscard]] LCDFX_PORTABLE Rgb codes_of(Rgb signal) const { return clamp(to_codes(signal), max_code); }
};

Decoding make_decoding(const Frame& source, const Frame& target);
Encoding make_encoding(const Frame& target);

// The constants of both curves are those of ITU-R BT.2100.
namespace pq {
inline constexpr float kM1 = 0.1593017578125F;
inline constexpr float kM2 = 78.84375F;
inline constexpr float kC1 = 0.8359375F;
inline constexpr float kC2 = 18.8515625F;
inline constexpr float kC3 = 18.6875F;
inline constexpr float kTop = 5.8792237F;  // (10000 / 203) ^ (1 / 2.2)

LCDFX_PORTABLE Rgb decode(Rgb signal) {
  return per_channel(signal, [](float e) {
    const float root = power(saturate(e), 1 / kM2);
    return kTop * power((root - kC1) / (kC2 - kC3 * root), 1 / (kM1 * kGamma));
  });
}

/// A fade needs this for every pixel, so a minimax fit, within 4e-5 of the curve, replaces its two powers.
LCDFX_PORTABLE Rgb encode(Rgb colour) {
  return per_channel(colour, [](float v) {
    const float x = saturate(v * (1 / kTop));
    return x * (4.644297F + x * (23055.639F + x * (642402.41F + x * (1704204.2F + x * 76118.632F)))) /
           (1 + x * (1607.2295F + x * (98269.04F + x * (976530.69F + x * 1369290.3F))));
  });
}

}  // namespace pq

namespace hlg {
inline constexpr float kA = 0.17883277F * 0.69314718F;  // For logarithms to base 2.
inline constexpr float kB = 0.28466892F;
inline constexpr float kC = 0.55991073F;
inline constexpr float kDisplayNits = 1000;
inline constexpr float kSystemGamma = 1.2F;

LCDFX_PORTABLE float luminance(Rgb light) { return dot(light, {0.2627F, 0.6780F, 0.0593F}); }

LCDFX_PORTABLE Rgb decode(Rgb signal) {
  const Rgb scene = per_channel(clamp(signal, 1), [](float e) {
    const float bright = (binary_exp((e - kC) * (1 / kA)) + kB) * (1.0F / 12);
    return e <= 0.5F ? e * e * (1.0F / 3) : bright;
  });
  const Rgb light = scene * (power(luminance(scene), kSystemGamma - 1) * (kDisplayNits / kWhiteNits));
  return per_channel(light, [](float v) { return power(v, 1 / kGamma); });
}

// The way back is in three steps, because the CPU overlaps short loops better than one long one.

LCDFX_PORTABLE Rgb to_display_light(Rgb colour) {
  return per_channel(colour, [](float v) { return power(v, kGamma) * (kWhiteNits / kDisplayNits); });
}

LCDFX_PORTABLE Rgb to_scene_light(Rgb light) { return light * power(luminance(light), 1 / kSystemGamma - 1); }

LCDFX_PORTABLE Rgb to_signal(Rgb scene) {
  return per_channel(scene, [](float e) {
    const float bright = kA * binary_log(greater(12 * e - kB, 0.5F)) + kC;
    const float dark = sqrtf(3 * e);
    return e <= 1.0F / 12 ? dark : lesser(bright, 1.0F);
  });
}
}  // namespace hlg

/// BT.2020 to BT.709, with everything above half of white rolled off by its brightest channel to keep hue.
LCDFX_PORTABLE Rgb tone_map(Rgb colour) {
  const Affine to_bt709{
      {1.6605F, -0.5876F, -0.0728F}, {-0.1246F, 1.1329F, -0.0083F}, {-0.0182F, -0.1006F, 1.1187F}, splat(0)};
  const Rgb light = to_bt709(per_channel(colour, [](float v) { return power(v, kGamma); }));
  const float top = greater(brightest(light), 0.5F);
  return per_channel(light * ((1 - 0.25F / top) / top), [](float v) { return power(v, 1 / kGamma); });
}

// Here and elsewhere, `each(step)` applies a step to the caller's values: one on a GPU thread, a row of
// them on the CPU. The branches stay outside the CPU's loops, which then vectorise.

/// Stored words to colours, unclamped.
template <class Each>
LCDFX_PORTABLE void decode(const Decoding& decoding, Each each) {
  each([to_signal = decoding.to_signal](Rgb words) { return to_signal(words); });
  if (decoding.transfer == Transfer::kPq) each([](Rgb signal) { return pq::decode(signal); });
  if (decoding.transfer == Transfer::kHlg) each([](Rgb signal) { return hlg::decode(signal); });
  if (decoding.to_sdr) each([](Rgb colour) { return tone_map(colour); });
}

/// Colours to code values, unrounded.
template <class Each>
LCDFX_PORTABLE void encode(const Encoding& encoding, Each each) {
  if (encoding.transfer == Transfer::kPq) each([](Rgb colour) { return pq::encode(colour); });
  if (encoding.transfer == Transfer::kHlg) {
    each([](Rgb colour) { return hlg::to_display_light(colour); });
    each([](Rgb light) { return hlg::to_scene_light(light); });
    each([](Rgb scene) { return hlg::to_signal(scene); });
  }
  each([encoding](Rgb signal) { return encoding.codes_of(signal); });
}

}  // namespace lcdfx::effect
