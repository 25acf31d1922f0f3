#include "view.h"

namespace {

// The stretch of a ray inside a convex form, narrowed by one surface at a time.
struct Span {
  Vec3 origin, ray, normal = {};
  float enter = 0, leave = 1e9f;

  void clip_to_plane(Vec3 outward, float offset) {
    const float speed = dot(outward, ray), t = (offset - dot(outward, origin)) / speed;
    if (!std::signbit(speed)) {
      leave = std::min(leave, t);
    } else if (t > enter) {
      enter = t;
      normal = outward;
    }
  }

  // Keeps what satisfies x^2 + z^2 + curve * y^2 + 2 * slope * y <= limit.
  bool clip_to_quadric(float curve, float slope, float limit) {
    const Vec3 weights{1, curve, 1};
    const float a = dot(ray * weights, ray), b = dot(origin * weights, ray) + slope * ray.y;
    const float discriminant = b * b - a * (dot(origin * weights, origin) + 2 * slope * origin.y - limit);
    if (discriminant < 0 || a <= 0) return false;
    const float root = std::sqrt(discriminant);
    enter = (-b - root) / a;
    leave = (-b + root) / a;
    normal = (origin + ray * enter) * weights + Vec3{0, slope, 0};
    return true;
  }

  bool clip_to(const Shape& shape) {
    if (shape.form == Form::kSphere) return clip_to_quadric(1, 0, 1);
    if (shape.form == Form::kCone) {
      const float flare = (shape.taper - 1) / 2, waist = 1 + flare;
      if (!clip_to_quadric(-flare * flare, -flare * waist, waist * waist)) return false;
    } else {
      const float pitch = shape.form == Form::kGable ? 1 : 0;
      clip_to_plane({1, pitch, 0}, 1);
      clip_to_plane({-1, pitch, 0}, 1);
      clip_to_plane({0, 0, 1}, 1);
      clip_to_plane({0, 0, -1}, 1);
    }
    clip_to_plane({0, 1, 0}, 1);
    clip_to_plane({0, -1, 0}, shape.form == Form::kGable ? 0 : 1);
    return enter < leave;
  }
};

}  // namespace

View::View(const Scene& scene, Vec3 eye) : eye_height_(eye.y) {
  for (const Shape& shape : scene.shapes) {
    const float c = std::cos(shape.roll), s = std::sin(shape.roll), flare = std::max(1.f, shape.taper);
    const Vec3 size = shape.half_size, centre = shape.centre - eye;
    const Vec3 reach{std::abs(c) * size.x * flare + std::abs(s) * size.y,
                     std::abs(s) * size.x * flare + std::abs(c) * size.y, size.z * flare};
    const Vec3 low = centre - reach, high = centre + reach;
    if (low.z <= 0) continue;
    Placed placed{
        &shape,      Vec3{c, s, 0} * (1 / size.x), Vec3{-s, c, 0} * (1 / size.y), {0, 0, 1 / size.z}, {},
        low.z - .01f};
    placed.local_eye = placed.to_local(centre * -1);
    const auto first = [&](float edge) { return tile_of(std::min(edge / low.z, edge / high.z)); };
    const auto last = [&](float edge) { return tile_of(std::max(edge / low.z, edge / high.z)); };
    for (size_t row = first(low.y); row <= last(high.y); ++row) {
      for (size_t column = first(low.x); column <= last(high.x); ++column)
        tiles_[row * kTiles + column].push_back(placed);
    }
  }
  for (auto& tile : tiles_) std::ranges::stable_sort(tile, {}, &Placed::nearest);
}

Hit View::trace(float u, float v) const {
  Hit hit;
  for (const Placed& placed : tiles_[tile_of(v) * kTiles + tile_of(u)]) {
    if (placed.nearest > hit.depth) break;
    // Starting beside the shape keeps the quadratic precise for far, thin ones.
    const Vec3 ray = placed.to_local({u, v, 1});
    Span span{placed.local_eye + ray * (placed.nearest), ray};
    if (!span.clip_to(*placed.shape)) continue;
    const float depth = placed.nearest + span.enter;
    if (depth >= hit.depth || eye_height_ + v * depth < 0) continue;
    hit = {placed.shape, depth, span.origin + ray * span.enter,
           placed.to_x * span.normal.x + placed.to_y * span.normal.y + placed.to_z * span.normal.z};
  }
  return hit;
}
