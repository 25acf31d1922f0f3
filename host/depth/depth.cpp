#include "depth/depth.hpp"

#include <fmt/core.h>

#include <charconv>
#include <map>

#include "depth/estimate/estimated_source.hpp"
#include "media/demuxer.hpp"
#include "media/locations.hpp"

namespace lcdfx::depth {
namespace {

constexpr std::string_view kTrackPrefix = "track:";

std::unique_ptr<Store> open_track(const Request& request) {
  const std::string& source = request.settings.source;
  const char* end = source.data() + source.size();
  int track = 0;
  const auto [rest, error] = std::from_chars(source.data() + kTrackPrefix.size(), end, track);
  if (error != std::errc{} || rest != end)
    throw Error::usage(fmt::format("--depth {}: expected a video track's number, as in track:1", source));
  if (!request.video.repeatable) {
    throw Error::usage(fmt::format(
        "--depth {}: the input must be a file; send live depth through a pipe of its own", source));
  }
  const media::Demuxer video(request.video.input, request.stop);
  if (const auto tracks = video.video_tracks();
      track >= 0 && track < std::ssize(tracks) && tracks[track] == &video.video()) {
    throw Error::usage(fmt::format(
        "--depth {}: that track is the picture; they count from 0, and --video-track picks another", source));
  }
  InputSettings input = request.video.input;
  input.video_track = track;
  return open_video_store(input, request);
}

std::unique_ptr<Store> open_store(const Request& request) {
  static const std::map<std::string, Side> kSides{
      {"left", Side::kLeft}, {"right", Side::kRight}, {"above", Side::kAbove}, {"below", Side::kBelow}};
  const std::string& source = request.settings.source;
  if (const auto side = kSides.find(source); side != kSides.end())
    return open_packed_store(side->second, request);
  if (source.starts_with(kTrackPrefix)) return open_track(request);
  if (auto pictures = list_pictures(source)) return open_picture_store(std::move(*pictures), request);

  if (media::locate(source) == media::Location::kFile) {
    std::error_code missing;
    if (media::extension_of(source) == "exr" && std::filesystem::exists(source, missing))
      return open_picture_store({{.path = source}}, request);
    return open_video_store({.path = source}, request);
  }
  if (source == request.video.input.path) {
    throw Error::usage("--depth: " + media::display_name(source, "standard input") +
                       " already carries the video");
  }
  return request.video.live ? open_live_store({.path = source, .realtime = true}, request)
                            : open_video_store({.path = source}, request);
}

}  // namespace

std::unique_ptr<Source> open(const DepthSettings& settings, const Fade& fade, const VideoFacts& video,
                             const media::Notify& notify, const media::StopRequested& stop,
                             const DownloadProgress& progress) {
  const Request request{settings, fade, video, notify ? notify : [](Severity, const std::string&) {}, stop};
  if (settings.source == "auto") return open_estimated_source(request, progress);
  return open_stored_source(open_store(request), request);
}

}  // namespace lcdfx::depth
