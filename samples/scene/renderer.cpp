#include "renderer.h"

#include <atomic>
#include <thread>

#include "shader.h"

namespace {

template <typename Work>
void for_each_row(size_t rows, Work work) {
  std::atomic<size_t> next = 0;
  std::vector<std::jthread> workers;
  for (unsigned i = std::max(1u, std::thread::hardware_concurrency()); i > 0; --i) {
    workers.emplace_back([&] {
      for (size_t row = next++; row < rows; row = next++) work(row);
    });
  }
}

}  // namespace

const std::vector<Pixel>& Renderer::render(const Scene& scene) {
  const Shader shader(scene, backdrop_);
  const float step_u = 2 * kHalfWidth / static_cast<float>(width_),
              step_v = 2 * kHalfHeight / static_cast<float>(height_);
  const auto sample = [&](size_t x, size_t y, float dx, float dy) {
    return shader.pixel((static_cast<float>(x) + dx) * step_u - kHalfWidth,
                        kHalfHeight - (static_cast<float>(y) + dy) * step_v);
  };
  const float edge = std::lerp(.05f, .005f, scene.night);  // Squared contrast; edges are fainter at night.
  for_each_row(height_, [&](size_t y) {
    Pixel* line = &coarse_[y * width_];
    line[0] = sample(0, y, .5f, .5f);
    // Where the picture is smooth, every other pixel is the mean of its neighbours.
    for (size_t x = 1; x + 1 < width_; x += 2) {
      line[x + 1] = sample(x + 1, y, .5f, .5f);
      const Vec3 left = line[x - 1].colour, change = line[x + 1].colour - left;
      line[x] = dot(change, change) < edge / 16 ? Pixel{left + change * .5f, line[x - 1].depth}
                                                : sample(x, y, .5f, .5f);
    }
    line[width_ - 1] = sample(width_ - 1, y, .5f, .5f);
  });

  // Only edges are worth four more rays.
  smooth_ = coarse_;
  for_each_row(height_ - 2, [&](size_t row) {
    for (size_t x = 1, y = row + 1; x + 1 < width_; ++x) {
      const size_t i = y * width_ + x;
      const Vec3 bend = coarse_[i - 1].colour + coarse_[i + 1].colour + coarse_[i - width_].colour +
                        coarse_[i + width_].colour - coarse_[i].colour * 4;
      if (dot(bend, bend) < edge) continue;
      smooth_[i].colour =
          (coarse_[i].colour + sample(x, y, .375f, .125f).colour + sample(x, y, .875f, .375f).colour +
           sample(x, y, .625f, .875f).colour + sample(x, y, .125f, .625f).colour) *
          .2f;
    }
  });
  return smooth_;
}
