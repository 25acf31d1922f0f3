#pragma once

#include <atomic>

#include "depth/store.hpp"

// Whether a map's shape and length go with the video's.
namespace lcdfx::depth {

/// How to turn the map so that it lies as the video is shown. Warns of a shape that has to be stretched, and
/// throws for one that lies on its side. `measured`: the map holds real distances, as a sensor's does.
media::Orientation fit_shape(const StoreFacts& map, bool measured, const Request& request);

/// Warns if much of the map would be left over, which suggests that it belongs to another video.
void check_length(const std::string& name, double map_seconds, const Request& request);

/// A warning that many cursors may have reason to give, and that the user reads once.
class WarningOnce {
 public:
  explicit WarningOnce(media::Notify notify) : notify_(std::move(notify)) {}

  void give(const std::string& message) {
    if (!given_.exchange(true)) notify_(Severity::kWarning, message);
  }

 private:
  media::Notify notify_;
  std::atomic<bool> given_ = false;
};

}  // namespace lcdfx::depth
