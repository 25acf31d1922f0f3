#pragma once

#include "effect/reference_values.hpp"

namespace lcdfx::test::reference {

/// A time this little short of a boundary counts as on it.
inline constexpr double kEarlySeconds = 0.00075;

/// A pixel's code values, alpha last, before chroma is shared and before rounding.
using Pixel = Judged<std::array<double, 4>>;

/// One for each shot that is drawn, at the source's size.
std::vector<Grid<Pixel>> render(const Scene& scene);

// Colour.

Colour codes_at(const Picture& picture, int x, int y);
Colour signal_of_codes(const Picture& picture, const Colour& codes);
Colour codes_of_signal(const Picture& picture, const Colour& signal);
Judged<Colour> decoded(const Picture& source, const Picture& target, const Colour& codes);
Colour encoded(const Picture& target, const Colour& colour);
double peak_of(const Picture& source, const Picture& target);

// The mask.

/// `cells` cells span `pixels` pixels.
struct Spacing {
  std::int64_t pixels, cells;

  [[nodiscard]] double cell_size() const { return static_cast<double>(pixels) / static_cast<double>(cells); }
};

Texture built_in_texture(const std::string& name);

/// m when the look multiplies, and d when it blends otherwise.
Grid<Colour> mask_values(const Look& look, const Texture& texture, Size frame, Spacing across, Spacing down,
                         Size chroma_block);
Colour through_mask(const Look& look, const Colour& a, const Colour& mask, double largest_mask, double peak);

// Distance.

Judged<double> fade_at(const Fade& fade, const Shot& shot, int x, int y);
Judged<double> lamp_fade_at(const Fade& fade, const Shot& shot, double x, double y);

// The looks.

using Cells = Grid<Judged<Colour>>;

struct Burst {
  std::uint32_t key;
  int tick;
  int cell_scale;
};

std::optional<Burst> burst_at(const Look& look, double seconds);

struct Toning {
  const Look& look;
  const Shot& shot;
  /// The middle of each cell's pixels.
  std::vector<double> centres_x, centres_y;
  std::optional<Burst> burst;
  /// Unset while night vision is off.
  std::optional<double> gain;
  double peak;
};

Cells toned(const Toning& toning, const Cells& cells);

}  // namespace lcdfx::test::reference
