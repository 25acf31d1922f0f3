#pragma once

#include <type_traits>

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

LCDFX_PORTABLE float ramp_of(const FadePlan& fade, float distance) {
  return (distance - fade.near) * fade.inverse_span;
}

/// `Holes` is std::true_type for a map that has them, and else std::false_type, which costs nothing.
template <class Holes>
LCDFX_PORTABLE float ramp_of_sample(const FadePlan& fade, float sample, Holes /*holes*/) {
  const float distance = sample * fade.map.scale + fade.map.offset;
  const float ramp = ramp_of(fade, distance);
  if constexpr (Holes::value) {
    const float hole = fade.inverse_span > 0 ? kHoleRamp : -kHoleRamp;
    const float reading = distance < DepthMap::kFarthestMetres ? ramp : hole;
    return is_positive_and_finite(sample) ? reading : hole;
  } else {
    return ramp;
  }
}

/// Calls `use(samples, holes)` with one row of the map, as the type that it is stored in.
template <class Use>
LCDFX_PORTABLE auto with_map_row(const DepthMap& map, int y, Use use) {
  const std::uint8_t* row = map.data + y * map.stride_bytes;
  const auto typed = [&](auto holes) {
    if (map.sample == DepthMap::Sample::kUint8) return use(row, holes);
    if (map.sample == DepthMap::Sample::kUint16)
      return use(reinterpret_cast<const std::uint16_t*>(row), holes);
    return use(reinterpret_cast<const float*>(row), holes);
  };
  return map.has_holes ? typed(std::true_type{}) : typed(std::false_type{});
}

/// Beside a hole, each pixel keeps its nearest sample.
template <class Holes>
LCDFX_PORTABLE float blend_ramps(float first, float second, float weight, Holes /*holes*/) {
  const float blended = mix(first, second, weight);
  if constexpr (Holes::value) {
    const float nearest = weight < 0.5F ? first : second;
    return fabsf(second - first) < kHoleRamp / 2 ? blended : nearest;
  } else {
    return blended;
  }
}

LCDFX_PORTABLE Taps map_columns(const FadePlan& fade, int x) {
  return taps_at((to_float(x) + 0.5F) * fade.texels_per_column, fade.map.width);
}

// Every source has one form. Each column has a value for each row of the map, and a pixel's value comes from
// the two around it and its row's weight. Without a map there is one such row.

LCDFX_PORTABLE Taps fade_rows(const FadePlan& fade, int y) {
  const float centre = to_float(y) + 0.5F;
  if (fade.source == FadePlan::Source::kMap) return taps_at(centre * fade.texels_per_row, fade.map.height);
  const float down = (centre - fade.centre_y) * fade.metres_per_pixel;
  return {0, 0, down * down + fade.viewer_metres * fade.viewer_metres};
}

/// A column's value without a map. A panel's values and weights are the parts of a squared distance.
LCDFX_PORTABLE float unmapped_column(const FadePlan& fade, int x) {
  const float across = (to_float(x) + 0.5F - fade.centre_x) * fade.metres_per_pixel;
  return fade.source == FadePlan::Source::kPanel ? across * across : fade.constant_ramp;
}

/// Calls `use` with the function from the two values around a pixel, and the weight, to the pixel's own.
template <class Use>
LCDFX_PORTABLE void with_fade_blend(const FadePlan& fade, Use use) {
  if (fade.map.has_holes) {
    use([](float first, float second, float weight) {
      return blend_ramps(first, second, weight, std::true_type{});
    });
  } else if (fade.source == FadePlan::Source::kPanel) {
    use([](float across, float /*same*/, float rest) { return across + rest; });
  } else {
    use([](float first, float second, float weight) { return mix(first, second, weight); });
  }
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
  return saturate(with_map_row(fade.map, row, [&](const auto* samples, auto holes) {
    return ramp_of_sample(fade, to_float(samples[column]), holes);
  }));
}

}  // namespace lcdfx::effect
