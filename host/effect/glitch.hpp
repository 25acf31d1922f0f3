#pragma once

#include "effect/cells.hpp"
#include "effect/noise.hpp"
#include "lcdfx/look.hpp"

namespace lcdfx::effect {

struct GlitchPlan {
  bool on;
  /// Cells are this many times their usual size.
  int cell_scale;
  /// Changes within a burst, while resolution and colour hold through it.
  std::uint32_t slip_key;
  float slipping_share;
  /// Shares of the panel's width.
  float slip_reach, channel_split;
  /// From -1 to 1: how far each channel moves toward the one before or after it.
  float hue_turn;
};

/// Whether a burst covers this moment, and what it does.
GlitchPlan plan_glitch(const Glitch& glitch, std::uint32_t seed, double seconds);

/// A cell's colour, fetched from where its band of rows and each channel have slipped to.
LCDFX_PORTABLE Rgb slipped(const GlitchPlan& plan, const CellGrid& cells, int column, int row) {
  const int wide_band = row * 7 / cells.rows;
  const int bands = uniform(hash(plan.slip_key, -1 - wide_band), 0) < 0.5F ? 14 : 42;
  const std::uint32_t hashed = hash(plan.slip_key, row * bands / cells.rows + bands * 64);
  const bool slips = uniform(hashed, 0) < plan.slipping_share;
  const float width = to_float(cells.columns);
  const int slip = slips ? static_cast<int>((2 * uniform(hashed, 1) - 1) * plan.slip_reach * width) : 0;
  const int split = static_cast<int>(plan.channel_split * width * (slips ? 2.0F : 1.0F) + 0.75F);
  const auto fetch = [&](int channel, int shift) {
    return cells.row(channel, row)[clamp(column + slip + shift, 0, cells.columns - 1)];
  };
  return {fetch(0, split), fetch(1, 0), fetch(2, -split)};
}

LCDFX_PORTABLE float luma_of(Rgb colour) { return dot(colour, {0.2126F, 0.7152F, 0.0722F}); }

/// Turns hues and tints greys, at the same luma.
LCDFX_PORTABLE Rgb discoloured(const GlitchPlan& plan, Rgb c) {
  const float forward = greater(plan.hue_turn, 0.0F);
  const float backward = greater(-plan.hue_turn, 0.0F);
  const Rgb turned = c + (Rgb{c.g, c.b, c.r} - c) * forward + (Rgb{c.b, c.r, c.g} - c) * backward;
  const Rgb tinted = turned * (splat(1) + Rgb{0.3F, -0.15F, 0.45F} * plan.hue_turn);
  return tinted + splat(luma_of(c) - luma_of(tinted));
}

}  // namespace lcdfx::effect
