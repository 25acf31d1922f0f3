#pragma once

#include "depth/planes.hpp"
#include "media/video_reader.hpp"

namespace lcdfx::depth {

/// Where a video's times start, and whether a time can be sought.
struct Clock {
  std::int64_t first_ticks = 0;
  bool seekable = false;

  [[nodiscard]] double seconds_at(std::int64_t ticks, AVRational time_base) const {
    return media::to_seconds(ticks - first_ticks, time_base);
  }
  [[nodiscard]] std::int64_t ticks_at(double seconds, AVRational time_base) const {
    return first_ticks + static_cast<std::int64_t>(seconds / av_q2d(time_base));
  }
};

/// A seek decodes again from a keyframe, so a shorter way than this is quicker read through.
inline constexpr double kLeapSeconds = 1;

/// For a reader that has read nothing yet. Throws if it has no frame.
Clock clock_of(media::VideoReader& reader, const media::StopRequested& stop);

/// Finds a video's frames by their time, counted from the first frame.
class TimedReader {
 public:
  TimedReader(std::unique_ptr<media::VideoReader> reader, Clock clock)
      : reader_(std::move(reader)), clock_(clock) {}

  /// The earlier frame wins a tie, and the last one holds. Times must not fall.
  const SharedFrame& nearest(double seconds);

  /// The time of the last frame, once `nearest` has come to it.
  [[nodiscard]] std::optional<double> last_seconds() const { return last_seconds_; }
  [[nodiscard]] double seconds_of(const AVFrame& frame) const;
  [[nodiscard]] const media::VideoReader& reader() const { return *reader_; }

 private:
  void leap_towards(double seconds);

  std::unique_ptr<media::VideoReader> reader_;
  Clock clock_;
  SharedFrame current_;
  std::optional<double> last_seconds_;
};

}  // namespace lcdfx::depth
