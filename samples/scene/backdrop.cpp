#include "backdrop.h"

#include <cstdint>

#include "view.h"

namespace {

constexpr int kColumns = 1920, kRows = 540;
constexpr float kTexel = 2 * kHalfWidth / kColumns;

float random_at(float x, float y) {
  uint32_t bits =
      static_cast<uint32_t>(x + 4096) * 0x9e3779b1u ^ static_cast<uint32_t>(y + 4096) * 0x85ebca6bu;
  bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
  return static_cast<float>((bits ^ bits >> 13) & 0xffff) / 65535;
}

float fractal_noise(float x, float y) {
  float sum = 0;
  for (float weight = .5f; weight > .02f; weight /= 2, x = 2 * x + 7, y *= 2) {
    const float left = std::floor(x), top = std::floor(y), across = smoothstep(0, 1, x - left);
    const auto along = [&](float row) {
      return std::lerp(random_at(left, row), random_at(left + 1, row), across);
    };
    sum += weight * std::lerp(along(top), along(top + 1), smoothstep(0, 1, y - top));
  }
  return sum;
}

Vec3 sky(float u, float v) {
  Vec3 colour = mix({1, .55f, .25f}, {.75f, .42f, .55f}, smoothstep(.1f, .25f, v + .08f * u));
  colour = mix(colour, {.03f, .22f, .75f}, smoothstep(.12f, .38f, v + .08f * u));
  const float x = 2.2f * u / (v + .3f), y = 3.2f / (v + .15f), cloud = fractal_noise(x, y);
  const float lit = smoothstep(-.1f, .1f, cloud - fractal_noise(x - .1f, y + .2f));
  return mix(colour, mix({.55f, .36f, .65f}, {1, .72f, .58f}, lit), .85f * smoothstep(.53f, .72f, cloud));
}

}  // namespace

Backdrop::Backdrop() {
  for (float row = .5f; row < kRows; ++row) {
    for (float column = .5f; column < kColumns; ++column) {
      const float u = column * kTexel - kHalfWidth, v = row * kTexel;
      const Vec3 day = sky(u, v);
      const float moon = smoothstep(.021f, .019f, std::hypot(u - .2f, v - .33f)) *
                         smoothstep(.017f, .019f, std::hypot(u - .209f, v - .335f));
      const float star = random_at(column / 2, row / 2) > .9992f ? v * v : 0;
      Texel texel{day, day * kMoonlight * .22f + Vec3{.8f, .85f, 1} * (moon + star)};
      for (float range = 0; range < 2; ++range) {
        const float ridge = .04f + (.33f - .11f * range) * fractal_noise(5 * u + 23 + 11 * range, 3);
        if (v > ridge + kTexel) continue;
        const float crags = fractal_noise(28 * u + 14 * v * std::sin(19 * u), 22 * v);
        Vec3 rock = mix({.13f, .12f, .42f}, {.015f, .11f, .2f}, range) * (.6f + crags);
        rock = mix(rock, Vec3{1, .75f, .8f} * (.3f + crags),
                   smoothstep(.235f, .245f, v + .1f * crags) * (1 - range));
        rock = mix(rock, {.5f, .33f, .5f}, .6f * smoothstep(0, .2f, ridge - v));
        const float cover = smoothstep(kTexel, -kTexel, v - ridge);
        texel = {mix(texel.day, rock, cover), mix(texel.night, rock * kMoonlight * .18f, cover)};
      }
      texels_.push_back(texel);
    }
  }
}

Vec3 Backdrop::colour(float u, float v, float night) const {
  const auto column = static_cast<size_t>(std::clamp((u + kHalfWidth) * (1 / kTexel), 0.f, kColumns - 1.f));
  const auto row = static_cast<size_t>(std::clamp(v * (1 / kTexel), 0.f, kRows - 1.f));
  const Texel& texel = texels_[row * kColumns + column];
  return texel.day * (daylight_tint(night) - kMoonlight * night) + texel.night * night;
}
