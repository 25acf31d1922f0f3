#pragma once

#include <vector>

#include "backdrop.h"
#include "scene.h"

struct Pixel {
  Vec3 colour;      // Gamma-encoded, 0..1.
  float depth = 0;  // Metres along the camera's axis; 0 for the backdrop.
};

class Renderer {
 public:
  Renderer(size_t width, size_t height) : width_(width), height_(height), coarse_(width * height) {}

  // The result is valid until the next call.
  const std::vector<Pixel>& render(const Scene& scene);

 private:
  size_t width_, height_;
  Backdrop backdrop_;
  std::vector<Pixel> coarse_, smooth_;
};
