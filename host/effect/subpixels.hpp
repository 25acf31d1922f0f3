#pragma once

#include "effect/arithmetic.hpp"
#include "lcdfx/look.hpp"

// A cell's colour seen through the mask.
namespace lcdfx::effect {

struct MaskPlan {
  Blend blend;
  /// The mask's largest value, less 1.
  float excess;
  float inverse_peak;
  /// Multiply has it in the mask's values already.
  float strength;
};

/// Under a mask value m, a cell's colour is multiplied by `unlit + per_mask * m`.
struct Dimming {
  float unlit, per_mask;

  [[nodiscard]] LCDFX_PORTABLE Rgb operator()(Rgb colour, Rgb mask) const {
    return colour * (splat(unlit) + mask * per_mask);
  }
};

/// Where a boosted stripe would clip, the whole cell is softened and dimmed: clipping turns faces grey.
LCDFX_PORTABLE Dimming dimming_of(const MaskPlan& plan, Rgb colour) {
  const float p = brightest(colour) * plan.inverse_peak;
  const float softened = clamp((1 - p) / greater(p * plan.excess, 1e-20F), 0.3F, 1.0F);
  const float k = plan.excess > 0 ? softened : 1;
  const float scale = 1 / greater(1.0F, p * (1 + k * plan.excess));
  return {(1 - k) * scale, k * scale};
}

template <class Formula>
LCDFX_PORTABLE Rgb blend_by(const MaskPlan& plan, Rgb colour, Rgb mask, Formula formula) {
  const Rgb a = colour * plan.inverse_peak;
  const Rgb blended{formula(a.r, mask.r), formula(a.g, mask.g), formula(a.b, mask.b)};
  return mix(colour, blended * (1 / plan.inverse_peak), plan.strength);
}

/// Calls `use` with the plan's function from a colour and a mask value to the lit colour.
template <class Use>
LCDFX_PORTABLE void with_blend(const MaskPlan& plan, Use use) {
  const auto use_formula = [&](auto formula) {
    use([&](Rgb colour, Rgb mask) { return blend_by(plan, colour, mask, formula); });
  };
  switch (plan.blend) {
    case Blend::kMultiply:
      use([&](Rgb colour, Rgb mask) { return dimming_of(plan, colour)(colour, mask); });
      break;
    case Blend::kScreen: use_formula([](float a, float d) { return a + d - a * d; }); break;
    case Blend::kOverlay:
      use_formula([](float a, float d) { return a + (2 * d - 1) * lesser(a, 1 - a); });
      break;
    case Blend::kSoftLight:
      use_formula([](float a, float d) { return a + (2 * d - 1) * a * (1 - a); });
      break;
  }
}

}  // namespace lcdfx::effect
