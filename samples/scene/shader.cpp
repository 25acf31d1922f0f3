#include "shader.h"

namespace {

constexpr Vec3 kToSun{-.6f, .52f, -.608f}, kSunColour{.92f, .8f, .62f}, kHaze{.7f, .5f, .6f};
constexpr Vec3 kLampColour{1, .6f, .22f};
constexpr Vec3 kRainbow[] = {{.9f, .02f, .03f}, {1, .25f, .01f},   {1, .7f, .02f},    {.05f, .6f, .06f},
                             {.01f, .55f, .7f}, {.02f, .1f, .85f}, {.4f, .04f, .75f}, {.95f, .08f, .4f}};
constexpr float kNearField = 6;  // Metres. Shadows and lamplight beyond it would be too small to see.

float fraction(float x) { return x - static_cast<float>(static_cast<int>(x + 1024) - 1024); }

// Close to a sine of period 1, and much cheaper.
float wave(float phase) {
  const float x = 2 * fraction(phase) - 1;
  return 4 * x * (1 - std::abs(x));
}

struct Material {
  Vec3 colour, glow = {};
};

Material material_at(const Shape& shape, Vec3 local) {
  const float level = (local.y + 1) / 2 * shape.repeats;
  switch (shape.paint) {
    case Paint::kPlain: break;
    case Paint::kLamp: return {shape.colour, {3, 2, .9f}};
    case Paint::kBands: return {static_cast<int>(level) % 2 != 0 ? shape.trim : shape.colour};
    case Paint::kGores: {
      const auto gore = static_cast<size_t>((std::atan2(local.x, -local.z) / 6.2832f + .5f) * shape.repeats);
      if (dot(shape.trim, shape.trim) > 0) return {gore % 2 != 0 ? shape.trim : shape.colour};
      return {shape.form == Form::kSphere && local.y > .96f ? shape.colour : kRainbow[gore % 8]};
    }
    case Paint::kWindows: {
      const float bay = 1 + (std::abs(local.z) > .999f ? local.x : local.z);
      const float inset = std::max(std::abs(fraction(bay) - .5f), .8f * std::abs(fraction(level) - .5f));
      if (inset > .26f) break;
      if (inset > .19f) return {{.9f, .87f, .8f}};
      const bool lit =
          static_cast<int>(shape.centre.x * 7 + 300 + std::floor(bay) * 3 + std::floor(level) * 5) % 7 == 0;
      return {{.02f, .04f, .12f}, kLampColour * (lit ? .5f : 0)};
    }
  }
  return {shape.colour};
}

}  // namespace

Shader::Shader(const Scene& scene, const Backdrop& backdrop)
    : scene_(scene),
      backdrop_(backdrop),
      daylight_(daylight_tint(scene.night)),
      mirrored_eye_(scene.eye * Vec3{1, -1, 1}),
      view_(scene, scene.eye),
      mirrored_view_(scene, mirrored_eye_) {
  for (const Shape& lamp : scene.lamps) {
    const Vec3 offset = lamp.centre - scene.eye;
    const float u = offset.x / offset.z, v = offset.y / offset.z, radius = 5 * lamp.half_size.x / offset.z;
    const Shape* seen = view_.trace(u, v).shape;
    if (scene.night > 0 && seen != nullptr && seen->paint == Paint::kLamp) {
      halos_.push_back({u, v, radius * radius});
    }
  }
}

float Shader::sunlight(Vec3 point) const {
  float light = 1;
  if (point.z > kNearField) return light;
  for (const Ball& ball : scene_.shadow_casters) {
    const Vec3 offset = ball.centre - point;
    const float along = dot(offset, kToSun), miss_squared = dot(offset, offset) - along * along;
    const float blur = .03f + .2f * along, outer = ball.radius + blur;
    if (along > 0 && miss_squared < outer * outer)
      light *= smoothstep(ball.radius - blur, outer, std::sqrt(std::abs(miss_squared)));
  }
  return light;
}

Vec3 Shader::surface(const Hit& hit, Vec3 eye, float u, float v) const {
  if (hit.shape == nullptr) return backdrop_.colour(u, v, scene_.night);
  const Material material = material_at(*hit.shape, hit.local);
  const Vec3 point = eye + Vec3{u, v, 1} * hit.depth, normal = normalize(hit.normal),
             ray = normalize({u, v, 1});
  const float sun = sunlight(point), facing = -dot(normal, ray), rim = (1 - facing) * (1 - facing);
  const Vec3 ambient = mix({.14f, .17f, .22f}, {.3f, .3f, .45f}, .5f + .5f * normal.y);
  Vec3 colour = material.colour * (ambient + kSunColour * (sun * saturate(dot(normal, kToSun))));
  const float glint = saturate(dot(ray + normal * (2 * facing), kToSun) * 8 - 7),
              gloss = glint * glint * glint;
  colour = colour + Vec3{.6f, .58f, .5f} * (sun * gloss * gloss) + kHaze * (.3f * rim * rim);
  colour = mix(colour, kHaze, .004f * std::max(0.f, hit.depth - kNearField)) * daylight_;
  if (scene_.night == 0) return colour;

  // The distance sinks further into the dark, so that near shapes stand out from it.
  if (point.z > kNearField) colour = colour * (1 - .7f * scene_.night);
  Vec3 glow = material.glow;
  if (point.z < kNearField) {
    for (const Shape& lamp : scene_.lamps) {
      if (lamp.centre.z > kNearField) continue;
      const Vec3 offset = lamp.centre - point;
      const float range_squared = dot(offset, offset) + .02f;
      const float light = saturate(dot(normal, offset) / std::sqrt(range_squared) + .2f) / range_squared;
      glow = glow + material.colour * kLampColour * (.02f * light);
    }
  }
  return colour + glow * scene_.night;
}

Vec3 Shader::water(float u, float v, float depth) const {
  const Vec3 point = scene_.eye + Vec3{u, v, 1} * depth;
  const float time = scene_.seconds, swell = wave(.5f * point.x + .8f * point.z + .3f * time);
  const float ripple = wave(3.7f * point.z - .8f * point.x + .3f * swell + .7f * time);
  const float chop = wave(7.1f * point.z + 1.9f * point.x + .2f * ripple - .9f * time);
  // Ripples fade out before they are too fine for the pixels.
  const float height = smoothstep(0, .16f, -v);
  const float mirror_u = u + .004f * height * (chop + ripple) + .0015f * swell * saturate(-40 * v);
  // Only ever upwards, or a gap would open between a hull and its reflection.
  const float mirror_v = -v + height * (.016f + .009f * ripple + .005f * chop + .006f * swell);
  const Vec3 reflection =
      surface(mirrored_view_.trace(mirror_u, mirror_v), mirrored_eye_, mirror_u, mirror_v);
  const Vec3 body =
      Vec3{0, .15f, .26f} * daylight_ * (.35f + .65f * sunlight(point) + .12f * ripple * height);
  return mix(body, reflection, .85f + 1.2f * v) * (1 - .55f * scene_.night);
}

Pixel Shader::pixel(float u, float v) const {
  const Hit hit = view_.trace(u, v);
  const bool on_water = hit.shape == nullptr && v < 0;
  const float depth = on_water ? scene_.eye.y / -v : hit.shape != nullptr ? hit.depth : 0;
  Vec3 light = on_water ? water(u, v, std::min(depth, 100.f)) : surface(hit, scene_.eye, u, v);
  for (const Halo& halo : halos_) {
    const float distance_squared = (u - halo.u) * (u - halo.u) + (v - halo.v) * (v - halo.v);
    if (distance_squared >= halo.radius_squared) continue;
    const float ratio = distance_squared / halo.radius_squared;
    light = light + kLampColour * (scene_.night * (1 - ratio) * (1 - ratio) * .012f / (ratio + .01f));
  }
  // A gamma of 2 is near enough for painted colours.
  return {{std::sqrt(saturate(light.x)), std::sqrt(saturate(light.y)), std::sqrt(saturate(light.z))}, depth};
}
