#pragma once

#include <vector>

#include "effect/mask_tile.hpp"

namespace lcdfx::effect {

/// `cells` cells span `pixels` pixels. Kept as a ratio, so that no rounding moves a pixel to another cell.
struct Pitch {
  std::int64_t pixels = 1;
  std::int64_t cells = 1;

  [[nodiscard]] double cell_pixels() const {
    return static_cast<double>(pixels) / static_cast<double>(cells);
  }
  bool operator==(const Pitch&) const = default;
};

/// A tile laid over a frame and averaged over each pixel's area. Equal rows are kept once.
struct DrawnMask {
  std::vector<std::vector<Rgb>> lines;
  std::vector<std::int32_t> line_of_row;
};

DrawnMask draw_mask(const MaskTile& tile, Size frame, Pitch pitch_x, Pitch pitch_y);

/// Per channel, the factor that gives the mask a mean light of 1. With `chroma_block` larger than a pixel,
/// the light is measured as it will be seen, after each block has been given its mean chroma.
Rgb automatic_boost(const DrawnMask& mask, Size chroma_block);

}  // namespace lcdfx::effect
