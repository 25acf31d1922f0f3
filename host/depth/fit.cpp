#include "depth/fit.hpp"

#include <fmt/core.h>

#include <cmath>

namespace lcdfx::depth {
namespace {

/// Models round their sides to multiples of 14 or 32, which bends a shape by a few percent.
bool has_shape(Size map, Size picture, AVRational pixel_aspect) {
  constexpr double kTolerance = 0.08;
  const double ratio = static_cast<double>(map.width) * picture.height / map.height / picture.width;
  return std::abs(std::log(ratio)) < kTolerance ||
         std::abs(std::log(ratio / av_q2d(pixel_aspect))) < kTolerance;
}

}  // namespace

media::Orientation fit_shape(const StoreFacts& map, bool measured, const Request& request) {
  if (map.upright) return {};
  const media::Conformance& video = request.video.conformance;
  const Size picture = video.size;
  const auto fits = [&](media::Orientation turn) {
    return has_shape(turn.apply(size_of(*map.first)), picture, video.pixel_aspect);
  };
  media::Orientation turn = map.orientation;
  if (turn == media::Orientation{}) {
    // Where the shape does not tell: a sensor records as the camera lay, and a model sees what a player
    // shows.
    const bool shape_tells = fits({}) != fits(video.orientation);
    if (shape_tells ? !fits({}) : measured || map.needs.video_track) turn = video.orientation;
  }
  if (fits(turn)) return turn;

  const Size size = turn.apply(size_of(*map.first));
  const std::string shapes = fmt::format("{}: the depth map is {}x{} but the picture is {}x{}", map.name,
                                         size.width, size.height, picture.width, picture.height);
  if (fits({.transposed = !turn.transposed}))
    throw Error(shapes + "; turn the map by a quarter so that both stand the same way");
  // A single row or column is a gradient, which has no shape.
  if (size.width > 1 && size.height > 1)
    request.notify(Severity::kWarning, shapes + ", another shape; it is stretched to fit");
  return turn;
}

void check_length(const std::string& name, double map_seconds, const Request& request) {
  const std::optional<double> video_seconds = request.video.stated_seconds;
  if (!video_seconds || map_seconds <= *video_seconds * 1.02 + 0.25) return;
  request.notify(Severity::kWarning,
                 fmt::format("{}: the depth map lasts {:.1f} s but the video only {:.1f} s; they are paired "
                             "from their starts",
                             name, map_seconds, *video_seconds));
}

}  // namespace lcdfx::depth
