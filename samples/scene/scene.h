#pragma once

#include <vector>

#include "vec3.h"

// Each form spans -1..1 on every axis before it is scaled. A gable is a prism that fills only y > 0.
enum class Form { kSphere, kCone, kBox, kGable };
enum class Paint { kPlain, kBands, kGores, kWindows, kLamp };

struct Shape {
  Form form;
  Vec3 centre, half_size, colour;
  Paint paint = Paint::kPlain;
  Vec3 trim = {};     // The pattern's second colour; black gives gores the whole rainbow.
  float repeats = 0;  // Bands, gores or storeys.
  float taper = 1;    // A cone's top radius over its bottom radius.
  float roll = 0;     // Radians, anticlockwise as the camera sees it.
};

struct Ball {
  Vec3 centre;
  float radius;
};

struct Scene {
  float seconds = 0;
  float night = 0;  // 0 by day, 1 after dark.
  Vec3 eye;
  std::vector<Shape> shapes;
  std::vector<Ball> shadow_casters;  // Stand-ins for the near shapes: a ball's penumbra has a formula.
  std::vector<Shape> lamps;
};

// A rubber duck leads her ducklings across a harbour while night falls.
Scene harbour_at(float seconds);
