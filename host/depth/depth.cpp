#include "depth/depth.hpp"

#include "depth/store.hpp"

namespace lcdfx::depth {

std::unique_ptr<Source> open(const DepthSettings& settings, const Fade& fade, const VideoFacts& video,
                             const media::Notify& notify, const media::StopRequested& stop) {
  const Request request{settings, fade, video, notify ? notify : [](Severity, const std::string&) {}, stop};
  return open_stored_source(open_video_store({.path = settings.source}, request), request);
}

}  // namespace lcdfx::depth
