#pragma once

#include <vector>

#include "media/av.hpp"

// Repairs for timestamps that repeat, go back or are missing.
namespace lcdfx::media {

/// Joins the stretches of a recording whose clock was reset. All streams get the same shift for each
/// stretch, so that sound stays in step.
class ClockResets {
 public:
  /// Shifts the packet's times. `jumps_ahead`: the container's clock may also leap forward.
  void apply(AVPacket& packet, const AVStream& stream, bool jumps_ahead);

  /// After a seek, where a jump is no reset.
  void forget() { tracks_.clear(); }

  [[nodiscard]] bool any() const { return shifts_us_.size() > 1; }

 private:
  struct Track {
    std::int64_t last_us = AV_NOPTS_VALUE;
    std::int64_t step_us = 0;
    std::size_t stretch = 0;
    /// Where the stretch before this one ended, once shifted.
    std::int64_t old_end_us = INT64_MIN;
  };

  std::vector<Track> tracks_;
  std::vector<std::int64_t> shifts_us_{0};
};

/// Gives each decoded frame a time after the one before it.
class RisingTimes {
 public:
  RisingTimes(AVRational time_base, AVRational frame_rate);

  void apply(AVFrame& frame);
  void restart() { last_ = last_stated_ = AV_NOPTS_VALUE; }

  /// Whether a stated time had to be changed.
  [[nodiscard]] bool repaired() const { return repaired_; }

 private:
  AVRational time_base_, frame_period_;
  std::int64_t last_ = AV_NOPTS_VALUE;
  std::int64_t last_stated_ = AV_NOPTS_VALUE;
  /// Made-up times count whole frames from the last good one, so that rounding does not add up.
  std::int64_t anchor_ = 0;
  std::int64_t frames_since_anchor_ = 0;
  int stuck_frames_ = 0;
  bool repaired_ = false;
};

}  // namespace lcdfx::media
