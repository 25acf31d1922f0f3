#pragma once

#include "effect/arithmetic.hpp"
#include "lcdfx/frame.hpp"

// From distance to the fade t. A "ramp" is (distance - near) / (far - near) before it is clamped.
namespace lcdfx::effect {

struct FadePlan {
  enum class Source { kConstant, kMap, kPanel };

  Source source;
  float near, inverse_span;
  float constant_ramp;
  DepthMap map;
  float texels_per_column, texels_per_row;
  /// The viewer faces the panel's centre.
  float metres_per_pixel, centre_x, centre_y, viewer_metres;
  bool smooth;
  float exponent;
};

inline constexpr float kHoleRamp = 1e30F;
inline constexpr float kFarthestMetres = 1e4F;

LCDFX_PORTABLE float ramp_of(const FadePlan& fade, float distance) {
  return (distance - fade.near) * fade.inverse_span;
}

LCDFX_PORTABLE float ramp_of_sample(const FadePlan& fade, float sample) {
  const float distance = sample * fade.map.scale + fade.map.offset;
  const float hole = fade.inverse_span > 0 ? kHoleRamp : -kHoleRamp;
  const float ramp = ramp_of(fade, distance);
  const float reading = distance < kFarthestMetres ? ramp : hole;
  const float checked = sample > 0 ? reading : hole;
  return fade.map.has_holes ? checked : ramp;
}

/// Calls `use` with one row of the map, as the type that it is stored in.
template <class Use>
LCDFX_PORTABLE auto with_map_row(const DepthMap& map, int y, Use use) {
  const std::uint8_t* row = map.data + y * map.stride_bytes;
  if (map.sample == DepthMap::Sample::kUint8) return use(row);
  if (map.sample == DepthMap::Sample::kUint16) return use(reinterpret_cast<const std::uint16_t*>(row));
  return use(reinterpret_cast<const float*>(row));
}

/// Flat beside a hole, so that each pixel there keeps its nearest sample.
LCDFX_PORTABLE float slope_between(float first, float second) {
  const float slope = second - first;
  return fabsf(slope) < kHoleRamp / 2 ? slope : 0;
}

LCDFX_PORTABLE float blend_ramps(float first, float second, float weight) {
  const float slope = slope_between(first, second);
  const float from_first = first + slope * weight;
  const float from_second = second + slope * (weight - 1);
  return weight < 0.5F ? from_first : from_second;
}

LCDFX_PORTABLE Taps map_columns(const FadePlan& fade, int x) {
  return taps_at((to_float(x) + 0.5F) * fade.texels_per_column, fade.map.width);
}

LCDFX_PORTABLE float map_ramp(const FadePlan& fade, Taps columns, int map_row) {
  return with_map_row(fade.map, map_row, [&](const auto* row) {
    return blend_ramps(ramp_of_sample(fade, to_float(row[columns.first])),
                       ramp_of_sample(fade, to_float(row[columns.second])), columns.weight);
  });
}

// Every source has one form. Each column has an upper and a lower value and a slope, which change only
// with the map's rows; a pixel's value is one of the two plus its row's `offset` times the slope.

struct FadeRow {
  int upper, lower;
  bool from_lower;
  float offset;
};

LCDFX_PORTABLE FadeRow fade_row(const FadePlan& fade, int y) {
  const float centre = to_float(y) + 0.5F;
  if (fade.source == FadePlan::Source::kMap) {
    const Taps rows = taps_at(centre * fade.texels_per_row, fade.map.height);
    const bool from_lower = rows.weight >= 0.5F;
    return {rows.first, rows.second, from_lower, from_lower ? rows.weight - 1 : rows.weight};
  }
  const float down = (centre - fade.centre_y) * fade.metres_per_pixel;
  const bool panel = fade.source == FadePlan::Source::kPanel;
  return {0, 0, false, panel ? down * down + fade.viewer_metres * fade.viewer_metres : 0};
}

/// A column's value without a map, where the slope is 1. A panel's values are squared distances.
LCDFX_PORTABLE float unmapped_column(const FadePlan& fade, int x) {
  const float across = (to_float(x) + 0.5F - fade.centre_x) * fade.metres_per_pixel;
  return fade.source == FadePlan::Source::kPanel ? across * across : fade.constant_ramp;
}

/// Whether a pixel's value is already its ramp, and t is just that clamped.
LCDFX_PORTABLE bool is_straight(const FadePlan& fade) {
  return fade.source != FadePlan::Source::kPanel && !fade.smooth && fade.exponent == 1;
}

/// From pixels' values to t.
template <class Each>
LCDFX_PORTABLE void shape_fade(const FadePlan& fade, Each each) {
  if (fade.source == FadePlan::Source::kPanel)
    each([&](float squared) { return ramp_of(fade, sqrtf(squared)); });
  each([](float ramp) { return saturate(ramp); });
  if (fade.smooth) each([](float t) { return smoothstep(t); });
  if (fade.exponent != 1) each([exponent = fade.exponent](float t) { return power(t, exponent); });
}

/// The unshaped fade at one point, from the map's nearest sample.
LCDFX_PORTABLE float rough_fade_at(const FadePlan& fade, float x, float y) {
  if (fade.source != FadePlan::Source::kMap) return saturate(fade.constant_ramp);
  const int column = lesser(static_cast<int>(x * fade.texels_per_column), fade.map.width - 1);
  const int row = lesser(static_cast<int>(y * fade.texels_per_row), fade.map.height - 1);
  return saturate(with_map_row(
      fade.map, row, [&](const auto* samples) { return ramp_of_sample(fade, to_float(samples[column])); }));
}

}  // namespace lcdfx::effect
