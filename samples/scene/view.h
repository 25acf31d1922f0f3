#pragma once

#include <vector>

#include "scene.h"

// The camera never turns: its rays are (u, v, 1), with u and v within these bounds at 16:9.
constexpr float kHalfWidth = .7f, kHalfHeight = kHalfWidth * 9 / 16;

struct Hit {
  const Shape* shape = nullptr;
  float depth = 1e9f;
  Vec3 local, normal;  // `local` is the point on the unscaled form.
};

// Finds what one eye sees above the water. Shapes are sorted into screen tiles, so a ray tests only a few.
class View {
 public:
  View(const Scene& scene, Vec3 eye);
  Hit trace(float u, float v) const;

 private:
  struct Placed {
    const Shape* shape;
    Vec3 to_x, to_y, to_z;  // Rows of the matrix from the world to the unscaled form.
    Vec3 local_eye;
    float nearest;
    Vec3 to_local(Vec3 a) const { return {dot(to_x, a), dot(to_y, a), dot(to_z, a)}; }
  };

  static constexpr int kTiles = 96;
  static size_t tile_of(float u) {
    return static_cast<size_t>(saturate(.5f + u * (.5f / kHalfWidth)) * (kTiles - 1));
  }

  float eye_height_;
  std::vector<std::vector<Placed>> tiles_{kTiles * kTiles};
};
