#include "effect/mask_tile.hpp"

#include <array>

namespace lcdfx::effect {
namespace {

constexpr Rgb kRed{1, 0, 0};
constexpr Rgb kGreen{0, 1, 0};
constexpr Rgb kBlue{0, 0, 1};
constexpr Rgb kLit{1, 1, 1};
constexpr Rgb kDark{0, 0, 0};

// Each painter gives the colour at a point, measured in cells from the tile's top left.

Rgb stripe(float across, float along) {
  if (along > 5.0F / 6) return kDark;
  if (across < 1.0F / 3) return kRed;
  return across < 2.0F / 3 ? kGreen : kBlue;
}

Rgb paint_rgb(float x, float y) { return stripe(x, y); }
Rgb paint_bgr(float x, float y) { return stripe(1 - x, y); }
Rgb paint_horizontal(float x, float y) { return stripe(y, x); }
Rgb paint_grid(float x, float y) { return x < 5.0F / 6 && y < 5.0F / 6 ? kLit : kDark; }
Rgb paint_none(float /*x*/, float /*y*/) { return kLit; }

/// Four squares, because four stripes would be too thin for 4:2:0 chroma.
Rgb paint_rgbw(float x, float y) {
  if (std::fmod(x, 0.5F) > 5.0F / 12 || std::fmod(y, 0.5F) > 5.0F / 12) return kDark;
  if (y < 0.5F) return x < 0.5F ? kRed : kGreen;
  return x < 0.5F ? kLit : kBlue;
}

/// Every cell has a thin green stripe, and a wide one that is red and blue by turns.
Rgb paint_pentile(float x, float y) {
  if (std::fmod(y, 1.0F) > 5.0F / 6) return kDark;
  if (std::fmod(x, 1.0F) > 2.0F / 3) return kGreen;
  return (x < 1) == (y < 1) ? kRed : kBlue;
}

Rgb paint_led(float x, float y) {
  return splat(smoothstep(saturate((0.48F - std::hypot(x - 0.5F, y - 0.5F)) / 0.16F)));
}

struct Design {
  const char* name;
  int cells;
  int texels;
  Rgb (*paint)(float x, float y);
};

constexpr std::array<Design, 8> kDesigns{{{"rgb", 1, 6, paint_rgb},
                                          {"bgr", 1, 6, paint_bgr},
                                          {"horizontal", 1, 6, paint_horizontal},
                                          {"rgbw", 1, 12, paint_rgbw},
                                          {"pentile", 2, 12, paint_pentile},
                                          {"led", 1, 48, paint_led},
                                          {"grid", 1, 6, paint_grid},
                                          {"none", 1, 1, paint_none}}};

}  // namespace

std::vector<std::string> built_in_mask_names() {
  std::vector<std::string> names;
  names.reserve(kDesigns.size());
  for (const Design& design : kDesigns) names.emplace_back(design.name);
  return names;
}

std::optional<MaskTile> built_in_mask(const std::string& name) {
  for (const Design& design : kDesigns) {
    if (name != design.name) continue;
    MaskTile tile{{design.texels, design.texels}, {design.cells, design.cells}, {}};
    const auto centre = [&](int texel) {
      return (to_float(texel) + 0.5F) * to_float(design.cells) / to_float(design.texels);
    };
    for (int y = 0; y < design.texels; ++y) {
      for (int x = 0; x < design.texels; ++x) tile.texels.push_back(design.paint(centre(x), centre(y)));
    }
    return tile;
  }
  return std::nullopt;
}

}  // namespace lcdfx::effect
