#include "media/destination.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "media/secrets.hpp"
#include "media/video_device.hpp"

namespace lcdfx::media {
namespace {

namespace fs = std::filesystem;

const AVOutputFormat* container_named(const std::string& name) {
  const AVOutputFormat* container = av_guess_format(name.c_str(), nullptr, nullptr);
  return container != nullptr ? container : av_guess_format(nullptr, ("x." + name).c_str(), nullptr);
}

const AVOutputFormat* container_for(const OutputSettings& output, const Destination& destination) {
  if (!output.format.empty()) {
    const AVOutputFormat* named = container_named(output.format);
    if (named == nullptr) throw Error::usage("--format: FFmpeg has no format '" + output.format + "'");
    return named;
  }
  if (destination.live) {
    // These protocols each take one container, whatever the stream's name ends in.
    if (output.path.starts_with("rtmp")) return container_named("flv");
    if (output.path.starts_with("rtsp")) return container_named("rtsp");
    return container_named(output.path.starts_with("rtp") ? "rtp_mpegts" : "mpegts");
  }
  const std::string extension = extension_of(output.path);
  if (const AVOutputFormat* guessed = av_guess_format(nullptr, ("x." + extension).c_str(), nullptr))
    return guessed;
  if (destination.location == Location::kFile) {
    throw Error::usage(destination.name +
                       ": the extension names no format; use one such as .mp4, or --format");
  }
  return container_named(destination.location == Location::kUrl ? "mpegts" : "yuv4mpegpipe");
}

void check_file_is_writable(const OutputSettings& output, const Destination& destination) {
  std::error_code missing;
  if (fs::is_directory(output.path, missing))
    throw Error::usage(output.path + ": is a folder; name a file in it");
  const fs::path folder = fs::absolute(output.path).parent_path();
  if (access(folder.c_str(), W_OK) != 0) check(AVERROR(errno), output.path + ": cannot write in its folder");
  if (output.overwrite) return;
  const bool numbered = destination.kind == Destination::Kind::kNumberedPictures;
  for (const fs::path& file : numbered ? files_named_by(output.path) : std::vector<fs::path>{output.path}) {
    if (fs::exists(file, missing)) throw Error::usage(file.string() + ": exists; add -y to replace it");
  }
}

}  // namespace

Destination find_destination(const OutputSettings& output) {
  initialise();
  if (output.format == "null") return {.name = "nothing", .format = "null"};
  if (output.path.empty()) throw Error::usage("no output is named; give one, or --format null");
  Destination destination{.location = locate(output.path),
                          .name = display_name(output.path, "standard output"),
                          .live = is_live_url(output.path)};
  remember_secrets(output.path);
  if (is_video_device(output.path)) {
    if (!output.format.empty() && output.format != "v4l2")
      throw Error::usage(output.path + ": a virtual camera takes only raw frames; leave --format out");
    const VideoDevice trial(output.path, VideoDevice::Role::kVirtualCamera);
    return {Destination::Kind::kVirtualCamera, Location::kDevice, output.path, "v4l2", nullptr, true};
  }
  const std::string picture =
      output.format.empty() || output.format == "image2" ? extension_of(output.path) : output.format;
  if (is_picture_extension(picture) && destination.location != Location::kUrl) {
    const bool numbered = NumberedName::parse(output.path).has_value();
    destination.kind = numbered ? Destination::Kind::kNumberedPictures : Destination::Kind::kPicture;
    destination.format = picture;
  } else {
    destination.kind = Destination::Kind::kContainer;
    destination.container = container_for(output, destination);
    destination.format = destination.container->name;
    if (destination.format == "rtp_mpegts") destination.format = "mpegts";
    if (destination.container->video_codec == AV_CODEC_ID_NONE || destination.format == "mp3" ||
        destination.format == "flac") {
      throw Error::usage(
          fmt::format("{}: the format {} holds no video", destination.name, destination.format));
    }
    if (destination.location == Location::kFile && (destination.container->flags & AVFMT_NOFILE) != 0) {
      throw Error::usage(fmt::format("{}: the format {} is not a single file; pipe to ffmpeg for it",
                                     destination.name, destination.format));
    }
  }
  if (destination.location == Location::kFile) check_file_is_writable(output, destination);
  return destination;
}

}  // namespace lcdfx::media
