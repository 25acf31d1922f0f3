#pragma once

#include <optional>
#include <string>
#include <vector>

#include "effect/arithmetic.hpp"
#include "lcdfx/frame.hpp"

namespace lcdfx::effect {

/// A picture of `cells` cells, repeated over the frame. Each texel is a flat rectangle.
struct MaskTile {
  Size size{1, 1};
  Size cells{1, 1};
  std::vector<Rgb> texels{splat(1)};
};

std::vector<std::string> built_in_mask_names();
std::optional<MaskTile> built_in_mask(const std::string& name);

}  // namespace lcdfx::effect
