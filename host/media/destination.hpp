#pragma once

#include "media/av.hpp"
#include "media/locations.hpp"

namespace lcdfx::media {

/// What the output's path and format ask for. Finding it out creates nothing.
struct Destination {
  enum class Kind { kNothing, kContainer, kPicture, kNumberedPictures, kVirtualCamera };

  Kind kind = Kind::kNothing;
  Location location = Location::kFile;
  /// The output as messages name it.
  std::string name;
  /// FFmpeg's name for the container, or a picture's extension.
  std::string format;
  /// Only for a container.
  const AVOutputFormat* container = nullptr;
  /// Whether it takes frames at their own speed, as a live protocol or a virtual camera does.
  bool live = false;

  [[nodiscard]] bool holds_pictures() const {
    return kind == Kind::kPicture || kind == Kind::kNumberedPictures;
  }
  [[nodiscard]] bool is_quicktime_like() const {
    return format == "mp4" || format == "mov" || format == "ipod";
  }
  /// Whether a frame's time follows from nothing but how many came before it.
  [[nodiscard]] bool counts_frames() const {
    return container != nullptr && (format == "yuv4mpegpipe" || (container->flags & AVFMT_NOTIMESTAMPS) != 0);
  }
  /// Whether it will be shown as plain sRGB with square pixels, whatever it is tagged with.
  [[nodiscard]] bool is_plain_rgb() const { return holds_pictures() || format == "gif" || format == "apng"; }
};

/// Throws a usage Error when there is no such format, or the file exists and may not be replaced.
Destination find_destination(const OutputSettings& output);

}  // namespace lcdfx::media
