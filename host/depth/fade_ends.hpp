#pragma once

#include <span>

#include "depth/depth.hpp"

namespace lcdfx::depth {

struct FadeEnds {
  double near = 0;
  double far = 1;

  /// The 20th and 70th percentile, so that any scene has a part on each side. Reorders the distances.
  static FadeEnds among(std::span<float> distances);

  /// To the digits that are printed, so that giving them back changes nothing.
  [[nodiscard]] FadeEnds rounded() const;

  /// With the ends that the user gave. One given alone pushes the other along, and never reverses the fade.
  [[nodiscard]] FadeEnds overridden_by(const Fade& fade) const;

  void apply(DepthMap& map) const {
    map.near = static_cast<float>(near);
    map.far = static_cast<float>(far);
  }
};

/// For a map in 0..1: warns if the whole fade lies beyond it, as it does when the ends are meant as metres.
void warn_of_metres(const std::string& name, const Fade& fade, const media::Notify& notify);

}  // namespace lcdfx::depth
