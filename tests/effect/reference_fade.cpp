#include <limits>

#include "effect/reference.hpp"

namespace lcdfx::test::reference {
namespace {

/// How far floats may stray from a position or a distance, relative to its size.
constexpr double kFloatSlack = 4e-7;

double distance_of_sample(const DepthPicture& depth, int x, int y) {
  const double stored = depth.samples[y * depth.map.width + x];
  const double distance = stored * depth.map.scale + depth.map.offset;
  const bool is_reading = !depth.map.has_holes || (stored > 0 && distance < 10000);
  return is_reading ? distance : std::numeric_limits<double>::infinity();
}

double blend_readings(double first, double second, double weight) {
  if (std::isinf(first) || std::isinf(second)) return weight < 0.5 ? first : second;
  return first + (second - first) * weight;
}

/// A position in the map, moved by what floats may make of it unless they hold the ratio exactly.
double in_map(double position, int map_side, int frame_side, int nudge) {
  const double ratio = static_cast<double>(map_side) / frame_side;
  const bool exact = ratio * 256 == std::floor(ratio * 256);
  return position * ratio * (1 + (exact ? 0 : nudge * kFloatSlack));
}

double viewer_distance(const std::vector<DistanceKeyframe>& keys, double seconds) {
  double metres = keys.front().metres;
  for (std::size_t i = 1; i < keys.size(); ++i) {
    const double progress = (seconds - keys[i - 1].seconds) / (keys[i].seconds - keys[i - 1].seconds);
    metres += (keys[i].metres - keys[i - 1].metres) * std::clamp(progress, 0.0, 1.0);
  }
  return metres;
}

double straight_fade(const Fade& fade, const Shot& shot, double distance, int nudge) {
  const double near = fade.near.value_or(shot.depth ? shot.depth->map.near : 0.5);
  const double far = fade.far.value_or(shot.depth ? shot.depth->map.far : 1.0);
  const double offset = shot.depth ? std::abs(shot.depth->map.offset) : 0;
  const double nudged = distance * (1 + nudge * kFloatSlack) + nudge * kFloatSlack * offset;
  if (near == far) return nudged > near ? 1 : 0;
  return std::clamp((nudged - near) / (far - near), 0.0, 1.0);
}

double curved(const Fade& fade, double t) { return std::pow(fade.smooth ? ease(t) : t, fade.exponent); }

/// `fade(nudge_x, nudge_y, nudge_distance)`, in doubt if the nudges move it.
template <class FadeOf>
Judged<double> judged_fade(FadeOf fade) {
  Judged<double> t{fade(0, 0, 0)};
  for (const int nudge : {-1, 1}) {
    for (const double other : {fade(nudge, 0, 0), fade(0, nudge, 0), fade(0, 0, nudge)}) {
      t.in_doubt = t.in_doubt || std::abs(other - t.value) > 1e-3;
    }
  }
  return t;
}

/// `read(map, u, v)` at a point of the frame.
template <class Read>
double read_map(const Shot& shot, double x, double y, int nudge_x, int nudge_y, Read read) {
  const DepthPicture& depth = shot.depth.value();
  return read(depth, in_map(x, depth.map.width, shot.source.size().width, nudge_x),
              in_map(y, depth.map.height, shot.source.size().height, nudge_y));
}

double blended_distance(const DepthPicture& depth, double u, double v) {
  const auto sample = [&](int x, int y) { return distance_of_sample(depth, x, y); };
  return bilinear({depth.map.width, depth.map.height}, u, v, sample, blend_readings);
}

double nearest_distance(const DepthPicture& depth, double u, double v) {
  return distance_of_sample(depth, std::min(static_cast<int>(u), depth.map.width - 1),
                            std::min(static_cast<int>(v), depth.map.height - 1));
}

double panel_distance(const Fade& fade, const Shot& shot, double x, double y) {
  const Size frame = shot.source.size();
  const double metres_per_pixel = fade.screen_width_metres.value_or(0) / frame.width;
  return std::hypot((x - frame.width / 2.0) * metres_per_pixel, (y - frame.height / 2.0) * metres_per_pixel,
                    viewer_distance(fade.distance, shot.seconds));
}

}  // namespace

Judged<double> fade_at(const Fade& fade, const Shot& shot, int x, int y) {
  if (!shot.depth && fade.distance.empty()) return {0};
  return judged_fade([&](int nudge_x, int nudge_y, int nudge) {
    const double distance = shot.depth ? read_map(shot, x + 0.5, y + 0.5, nudge_x, nudge_y, blended_distance)
                                       : panel_distance(fade, shot, x + 0.5, y + 0.5);
    return curved(fade, straight_fade(fade, shot, distance, nudge));
  });
}

Judged<double> lamp_fade_at(const Fade& fade, const Shot& shot, double x, double y) {
  if (!shot.depth && fade.distance.empty()) return {0};
  return judged_fade([&](int nudge_x, int nudge_y, int nudge) {
    const double distance = shot.depth ? read_map(shot, x, y, nudge_x, nudge_y, nearest_distance)
                                       : viewer_distance(fade.distance, shot.seconds);
    return straight_fade(fade, shot, distance, nudge);
  });
}

}  // namespace lcdfx::test::reference
