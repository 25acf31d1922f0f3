#include "depth/estimate/trial_scene.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lcdfx::depth {
namespace {

struct Surface {
  double distance;
  std::array<double, 3> colour;
  /// The place on it, in tiles.
  double u, v;
};

/// What the eye, 1.5 m above the ground, sees through a pixel.
Surface trial_surface(Size size, int x, int y) {
  constexpr double kEyeMetres = 1.5;
  const double right = ((x + 0.5) / size.width - 0.5) * 1.5;
  const double down = ((y + 0.5) / size.height - 0.45) * 0.9;
  Surface nearest{1000, {150, 190, 240}, 0.5, 0.5};
  const auto meet = [&](double distance, double height, std::array<double, 3> colour, double u, double v) {
    if (distance > 0 && distance < nearest.distance && kEyeMetres - down * distance < height)
      nearest = {distance, colour, u, v};
  };
  if (down > 0) {
    const double ground = kEyeMetres / down;
    meet(ground, 1, {130, 125, 110}, right * ground * 1.5, ground * 1.5);
  }
  const double wall = 4 / std::max(std::abs(right), 1e-6);
  meet(wall, 5, {150, 85, 60}, wall, down * wall * 2.5);
  meet(25, 5, {170, 160, 150}, right * 25, down * 25);
  if (std::abs(right * 3.5 + 1.1) < 0.55) meet(3.5, 1.9, {60, 110, 70}, right * 10, down * 10);
  if (std::abs(right * 7 - 1.4) < 0.7) meet(7, 2.2, {200, 160, 70}, right * 20, down * 20);
  return nearest;
}

double correlation(const Field& first, const Field& second, bool within_rows) {
  const int run = within_rows ? first.size.width : static_cast<int>(first.values.size());
  double product = 0;
  double first_square = 0;
  double second_square = 0;
  for (std::size_t start = 0; start < first.values.size(); start += run) {
    const float* a = &first.values[start];
    const float* b = &second.values[start];
    const double a_mean = std::accumulate(a, a + run, 0.0) / run;
    const double b_mean = std::accumulate(b, b + run, 0.0) / run;
    for (int i = 0; i < run; ++i) {
      product += (a[i] - a_mean) * (b[i] - b_mean);
      first_square += (a[i] - a_mean) * (a[i] - a_mean);
      second_square += (b[i] - b_mean) * (b[i] - b_mean);
    }
  }
  return product == 0 ? 0 : product / std::sqrt(first_square * second_square);
}

}  // namespace

RgbaPicture draw_trial_scene(Size size) {
  RgbaPicture picture(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const auto [distance, colour, u, v] = trial_surface(size, x, y);
      const double row = std::floor(v);
      const double column = std::floor(u + row / 2);
      const bool joint = v - row < 0.1 || u + row / 2 - column < 0.08;
      const double shade = joint ? 0.55 : 0.9 + 0.1 * std::sin(column * 12.3 + row * 7.7);
      for (int c = 0; c < 3; ++c) picture.row(y)[x][c] = static_cast<std::uint8_t>(colour[c] * shade);
    }
  }
  return picture;
}

double trial_score(const Field& estimate) {
  Field nearness(estimate.size);
  for (int y = 0; y < estimate.size.height; ++y) {
    for (int x = 0; x < estimate.size.width; ++x)
      nearness.row(y)[x] = static_cast<float>(1 / trial_surface(estimate.size, x, y).distance);
  }
  return (correlation(estimate, nearness, false) + correlation(estimate, nearness, true)) / 2;
}

}  // namespace lcdfx::depth
