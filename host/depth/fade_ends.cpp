#include "depth/fade_ends.hpp"

#include <cmath>

#include "depth/planes.hpp"

namespace lcdfx::depth {

FadeEnds FadeEnds::among(std::span<float> distances) {
  return {percentile(distances, 0.2), percentile(distances, 0.7)};
}

FadeEnds FadeEnds::rounded() const {
  const auto to_three_digits = [](double value) {
    if (value <= 0) return 0.0;
    const double scale = std::pow(10, 2 - std::floor(std::log10(value)));
    return std::round(value * scale) / scale;
  };
  return {to_three_digits(near), to_three_digits(far)};
}

FadeEnds FadeEnds::overridden_by(const Fade& fade) const {
  FadeEnds ends{fade.near.value_or(near), fade.far.value_or(far)};
  if (!fade.far && ends.near > far) ends.far = ends.near + (far - near);
  if (!fade.near && ends.far < near && far > 0) ends.near = ends.far * near / far;
  return ends;
}

void warn_of_metres(const std::string& name, const Fade& fade, const media::Notify& notify) {
  const FadeEnds ends = FadeEnds{}.overridden_by(fade);
  if (std::min(ends.near, ends.far) < 1 || std::max(ends.near, ends.far) <= 1) return;
  notify(Severity::kWarning,
         name + ": this depth runs from 0 to 1, not in metres, so with these --near and --far nothing fades");
}

}  // namespace lcdfx::depth
