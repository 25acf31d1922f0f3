#pragma once

#include "effect/mask_tile.hpp"
#include "lcdfx/look.hpp"

namespace lcdfx::pipeline {

/// The longest side of a mask's picture.
inline constexpr int kMaxMaskSide = 4096;

/// The built-in mask that the look names, or else the picture.
effect::MaskTile load_mask(const Look& look);

}  // namespace lcdfx::pipeline
