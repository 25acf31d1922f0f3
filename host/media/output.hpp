#pragma once

#include "media/demuxer.hpp"
#include "media/destination.hpp"
#include "media/video_format.hpp"

namespace lcdfx::media {

/// The stretch of the input that is kept, on the input's own clock. It starts the output's.
struct Span {
  std::int64_t begin_us = 0;
  std::int64_t end_us = INT64_MAX;
  /// False when `begin_us` is only where the input starts, so that nothing before it is dropped.
  bool cuts_start = false;
};

struct OutputRequest {
  OutputSettings settings;
  Destination destination;
  /// The encoded video. Borrowed while the output opens.
  const AVCodecParameters* video = nullptr;
  VideoFormat format;
  /// Whose tags, chapters and other tracks are carried over. Borrowed while the output opens.
  const Demuxer* input = nullptr;
  Span span;
  /// Each packet must be on its way before the next is made.
  bool low_delay = false;
  Notify notify;
  std::function<void(const std::string&)> on_temporary_path;
};

/// Where encoded video goes, in order. One that is destroyed before `finish` leaves nothing behind.
class Output {
 public:
  struct Result {
    std::string path;
    std::int64_t bytes = 0;
  };

  virtual ~Output() = default;

  /// Timed in the format's time base, from the start of the span.
  virtual void write_video(PacketPtr packet) = 0;

  /// A packet of another of the input's streams, when the input cannot be read twice. From any thread.
  virtual void write_other(PacketPtr /*packet*/) {}

  /// Unless the output is `whole`, the other tracks end with the video, and no older output is replaced.
  virtual Result finish(bool whole) = 0;
};

std::unique_ptr<Output> open_container(const OutputRequest& request);
std::unique_ptr<Output> open_pictures(const OutputRequest& request);
std::unique_ptr<Output> open_virtual_camera(const OutputRequest& request);

/// One of those, or one that discards everything, as the destination asks.
std::unique_ptr<Output> open_output(const OutputRequest& request);

}  // namespace lcdfx::media
