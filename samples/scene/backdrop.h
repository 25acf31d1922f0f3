#pragma once

#include <vector>

#include "vec3.h"

// Sky and mountains. They are too far away to move, so they are painted once.
class Backdrop {
 public:
  Backdrop();
  Vec3 colour(float u, float v, float night) const;

 private:
  struct Texel {
    Vec3 day, night;
  };
  std::vector<Texel> texels_;
};

// What is left of daylight's colours after dark.
constexpr Vec3 kMoonlight{.024f, .031f, .05f};

// Daylight's tint while the sun goes down: it passes through amber on the way to moonlight.
inline Vec3 daylight_tint(float night) {
  const float day = 1 - night;
  return mix(kMoonlight, {1, day, std::sqrt(day) * day}, day * day);
}
