#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "lcdfx/frame.hpp"

namespace lcdfx {
#pragma GCC visibility push(default)

/// Red, green and blue in 0..1, gamma-encoded.
using Colour = std::array<double, 3>;

enum class Sampling { kMean, kCenter, kCorner };
enum class Blend { kMultiply, kScreen, kOverlay, kSoftLight };
enum class Beyond { kPixelated, kOriginal };

struct DistanceKeyframe {
  double seconds = 0;
  double metres = 0;

  bool operator==(const DistanceKeyframe&) const = default;
};

/// From `begin` up to, but not including, `end`, in seconds.
struct TimeRange {
  double begin = 0;
  double end = std::numeric_limits<double>::infinity();

  bool operator==(const TimeRange&) const = default;
};

/// The subpixels give way to plain cells between `near` and `far`.
struct Fade {
  /// In metres, or in 0..1 for a relative map. Unset: the depth source's own, or 0.5 m and 1 m.
  std::optional<double> near;
  std::optional<double> far;
  /// The viewer's distance from the panel over time, used when there is no depth map.
  std::vector<DistanceKeyframe> distance;
  /// With `distance`: the panel's width, so that its corners lie farther away than its centre.
  std::optional<double> screen_width_metres;
  /// Eases both ends of the fade.
  bool smooth = false;
  /// Above 1 the subpixels hold on longer; below 1 they go sooner. 0.1 to 10.
  double exponent = 1;
  Beyond beyond = Beyond::kPixelated;
  /// Writes the fade itself as grey: black is near.
  bool show = false;

  bool operator==(const Fade&) const = default;
};

/// Every amount runs from 0, which is off and costs nothing, to 1.
struct NightVision {
  bool always = false;
  std::vector<TimeRange> ranges;
  /// Unset: follows the brightness of the last half second, between 1 and 10.
  std::optional<double> gain;
  Colour tint{0.6, 1, 0.6};
  double grain = 0;
  /// A glow around lights.
  double halo = 0;
  double vignette = 0;
  /// Black outside a round eyepiece.
  bool tube = false;
  /// Rolls highlights off instead of clipping them.
  bool soft_highlights = false;
  /// An infrared lamp that lights what is near.
  double lamp = 0;

  bool operator==(const NightVision&) const = default;
};

/// Now and then the panel changes its resolution and colour, and its rows and channels slip.
struct Glitch {
  bool on = false;
  /// 0 to 1.
  double amount = 0.5;
  /// At most 2. No setting makes more than three flashes a second.
  double per_second = 0.6;
  double length_seconds = 0.35;

  bool operator==(const Glitch&) const = default;
};

/// What the picture looks like. docs/effect.md has the formulas.
struct Look {
  /// False leaves only night vision, on the source's own pixels.
  bool lcd = true;
  /// A cell's size in pixels. Unset, like `pixels`: the multiple of 6 nearest to the shorter side / 90.
  std::optional<Size> cell;
  /// The panel's resolution. Cells may then be fractional. Wins over `cell`.
  std::optional<Size> pixels;
  Sampling sampling = Sampling::kMean;

  /// A built-in mask's name, or the path of a picture that shows `mask_cells` cells.
  std::string mask = "rgb";
  Size mask_cells{1, 1};
  /// How dark the unlit parts of the mask are, from 0 to 1.
  double strength = 0.75;
  /// Brightens the mask. Unset: just enough to keep the picture's brightness.
  std::optional<double> boost;
  Blend blend = Blend::kMultiply;

  /// Lifts black, as a backlight leaking through the panel does. 0 to 1; 0.1 is plenty.
  double backlight = 0;
  /// Two to eight colours from dark to light, which replace the picture's own. Empty: off.
  std::vector<Colour> palette;
  /// How many steps of the palette the panel can show.
  int shades = 4;
  /// Mixes neighbouring shades in a fixed pattern, from 0 to 1.
  double dither = 0;
  /// Each cell's channels swell and sink out of step with its neighbours', from 0 to 1.
  double oscillation = 0;
  double oscillation_hertz = 0.5;

  Fade fade;
  NightVision night_vision;
  Glitch glitch;
  /// All noise is a function of position, time and this.
  std::uint32_t seed = 0;

  bool operator==(const Look&) const = default;
};

#pragma GCC visibility pop
}  // namespace lcdfx
