#pragma once

#include "effect/cells.hpp"
#include "effect/noise.hpp"

namespace lcdfx::effect {

struct NightVisionPlan {
  bool on;
  /// 0 for automatic.
  float gain;
  Rgb tint;
  float grain, halo, vignette, lamp;
  bool tube, soft_highlights;
  std::uint32_t grain_key;
  float centre_x, centre_y;
  /// 1 / half the diagonal, and 1 / half the shorter side.
  float per_corner, per_edge;
};

LCDFX_PORTABLE float pixels_off_centre(const NightVisionPlan& plan, float x, float y) {
  return sqrtf((x - plan.centre_x) * (x - plan.centre_x) + (y - plan.centre_y) * (y - plan.centre_y));
}

/// The factor by which the lamp's beam brightens a thing at fade t.
LCDFX_PORTABLE float lamp_light(const NightVisionPlan& plan, float off_centre, float t) {
  const float beam = 1 - smoothstep(saturate(off_centre * plan.per_corner));
  return 1 + 3 * plan.lamp * beam * (1 - t) * (1 - t);
}

/// Like a photon count, the noise grows with the root of the light.
LCDFX_PORTABLE float with_grain(const NightVisionPlan& plan, float light, int column, int row) {
  const std::uint32_t hashed = hash(hash(plan.grain_key, row), column);
  const float noise = uniform(hashed, 0) + uniform(hashed, 1) + uniform(hashed, 2) - 1.5F;
  return greater(light + plan.grain * noise * 0.4F * sqrtf(light + 0.05F), 0.0F);
}

/// Straight up to 0.5, then ever closer to 1.
LCDFX_PORTABLE float soft_clip(float v) { return lesser(v, 1 - 0.25F / greater(v, 0.5F)); }

LCDFX_PORTABLE float vignette_light(const NightVisionPlan& plan, float off_centre) {
  const float reach = off_centre * (plan.tube ? plan.per_edge * 0.9F : plan.per_corner);
  return 1 - plan.vignette * smoothstep(saturate((reach - 0.3F) * (1 / 0.7F)));
}

LCDFX_PORTABLE float tube_light(const NightVisionPlan& plan, float off_centre) {
  return smoothstep(saturate((0.99F - off_centre * plan.per_edge) * 20));
}

// The halo is the overexposed light, gathered on a coarse grid and blurred there.

inline constexpr int kHaloRadius = 4;
inline constexpr int kHaloShortSide = 36;
inline constexpr int kHaloLongSide = 128;

/// The nodes have a border of kHaloRadius zeros, so that the blur needs no test for the edge.
struct HaloGrid {
  static constexpr int kStride = kHaloLongSide + 2 * kHaloRadius;
  static constexpr int kFloats = kStride * kStride;

  float* values;
  int columns, rows;

  [[nodiscard]] LCDFX_PORTABLE float& at(int x, int y) const {
    return values[(y + kHaloRadius) * kStride + x + kHaloRadius];
  }
};

/// The mean overexposure of a node's cells, of which at most 6 by 6 are read.
LCDFX_PORTABLE float overexposure(const CellGrid& cells, const HaloGrid& halo, int x, int y, float gain) {
  const int left = x * cells.columns / halo.columns;
  const int top = y * cells.rows / halo.rows;
  const int right = (x + 1) * cells.columns / halo.columns;
  const int bottom = (y + 1) * cells.rows / halo.rows;
  float sum = 0;
  float count = 0;
  for (int row = top; row < bottom; row += (bottom - top + 5) / 6) {
    for (int column = left; column < right; column += (right - left + 5) / 6) {
      sum += clamp(grey_of(cells.at(column, row)) * gain - 0.9F, 0.0F, 4.0F);
      count += 1;
    }
  }
  return sum / count;
}

/// A triangle filter, whose weights add up to 1.
LCDFX_PORTABLE float blurred(const HaloGrid& halo, int x, int y) {
  constexpr int kPeak = kHaloRadius + 1;
  float sum = 0;
  LCDFX_UNROLL
  for (int down = -kHaloRadius; down <= kHaloRadius; ++down) {
    float row = 0;
    LCDFX_UNROLL
    for (int across = -kHaloRadius; across <= kHaloRadius; ++across) {
      row += halo.at(x + across, y + down) * to_float(kPeak - greater(across, -across));
    }
    sum += row * to_float(kPeak - greater(down, -down));
  }
  return sum * (1.0F / (kPeak * kPeak * kPeak * kPeak));
}

LCDFX_PORTABLE float halo_at(const HaloGrid& halo, const CellGrid& cells, int column, int row) {
  const auto taps = [](int cell, int cell_count, int nodes) {
    return taps_at((to_float(cell) + 0.5F) * (to_float(nodes) / to_float(cell_count)), nodes);
  };
  const Taps across = taps(column, cells.columns, halo.columns);
  const Taps down = taps(row, cells.rows, halo.rows);
  const auto along = [&](int y) {
    return mix(halo.at(across.first, y), halo.at(across.second, y), across.weight);
  };
  return mix(along(down.first), along(down.second), down.weight);
}

}  // namespace lcdfx::effect
