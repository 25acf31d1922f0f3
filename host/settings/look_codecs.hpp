#pragma once

#include "lcdfx/look.hpp"
#include "settings/codec.hpp"

// The values that only a look has.
namespace lcdfx::settings {

/// "0.75", or "0:2,4:0.4".
Codec<std::vector<DistanceKeyframe>> keyframes();

/// "5-10,1:20-".
Codec<std::vector<TimeRange>> time_ranges();

/// "#99ff99", or three numbers between separators.
Codec<Colour> colour(char separator);

Codec<std::vector<Colour>> palette();

struct FadeCurve {
  bool smooth = false;
  double exponent = 1;

  bool operator==(const FadeCurve&) const = default;
};

/// "linear", "smooth", "2" or "smooth,2".
Codec<FadeCurve> fade_curve();

/// A built-in mask, or a file that exists.
Codec<std::string> mask_name();

}  // namespace lcdfx::settings
