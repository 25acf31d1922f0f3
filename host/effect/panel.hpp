#pragma once

#include <array>

#include "effect/glitch.hpp"

// What kind of panel shows the picture: its palette, its backlight and its unsteady colours.
namespace lcdfx::effect {

inline constexpr int kMaxPaletteColours = 8;

struct PanelPlan {
  /// 0 without a palette.
  int palette_size;
  std::array<Rgb, kMaxPaletteColours> palette;
  float shades, dither;
  float backlight;
  float oscillation, oscillation_turns;
  std::uint32_t oscillation_key;
};

/// The 4 by 4 Bayer pattern, from -0.5 to 0.5.
LCDFX_PORTABLE float bayer(int x, int y) {
  const int diagonal = x ^ y;
  const int rank = (diagonal & 1) * 8 + (y & 1) * 4 + (diagonal & 2) + ((y >> 1) & 1);
  return (to_float(rank) - 7.5F) / 16;
}

LCDFX_PORTABLE Rgb in_palette(const PanelPlan& plan, Rgb colour, int column, int row) {
  const float level = luma_of(colour) * (plan.shades - 1) + 0.5F + plan.dither * bayer(column, row);
  const float shade = lesser(to_float(static_cast<int>(level)), plan.shades - 1);
  const float position = shade * (to_float(plan.palette_size - 1) / (plan.shades - 1));
  // A sum of clamped steps, which vectorises where a look-up would not.
  Rgb shown = plan.palette[0];
  for (std::size_t i = 1; i < kMaxPaletteColours; ++i) {
    shown = shown + (plan.palette[i] - plan.palette[i - 1]) * saturate(position - to_float(i - 1));
  }
  return shown;
}

LCDFX_PORTABLE Rgb oscillated(const PanelPlan& plan, Rgb colour, int column, int row) {
  const std::uint32_t hashed = hash(hash(plan.oscillation_key, row), column);
  const auto swell = [&](int channel) {
    const float turns = plan.oscillation_turns + uniform(hashed, channel);
    const float triangle = fabsf(2 * (turns - to_float(static_cast<int>(turns))) - 1);
    return 1 + plan.oscillation * (2 * smoothstep(triangle) - 1);
  };
  return colour * Rgb{swell(0), swell(1), swell(2)};
}

LCDFX_PORTABLE Rgb backlit(const PanelPlan& plan, Rgb colour) {
  return colour + (splat(1) - clamp(colour, 1)) * plan.backlight;
}

}  // namespace lcdfx::effect
