#pragma once

#include "renderer.h"
#include "view.h"

// Gives the colour and depth along one ray of the camera.
class Shader {
 public:
  Shader(const Scene& scene, const Backdrop& backdrop);
  Pixel pixel(float u, float v) const;

 private:
  struct Halo {
    float u, v, radius_squared;
  };

  Vec3 surface(const Hit& hit, Vec3 eye, float u, float v) const;
  Vec3 water(float u, float v, float depth) const;
  float sunlight(Vec3 point) const;

  const Scene& scene_;
  const Backdrop& backdrop_;
  Vec3 daylight_, mirrored_eye_;
  View view_, mirrored_view_;  // The water reflects what an eye below it would see.
  std::vector<Halo> halos_;
};
