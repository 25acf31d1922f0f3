#pragma once

#include <vector>

#include "media/demuxer.hpp"

namespace lcdfx::media {

/// The times of a file's video frames, found by reading its packets without decoding them.
struct FrameIndex {
  AVRational time_base{};
  /// Of the frames that are shown, rising. Empty unless `regular`.
  std::vector<std::int64_t> frames;
  std::vector<std::int64_t> keyframes;
  /// How many frames are shown.
  std::int64_t count = 0;
  /// Every frame has a time of its own and the clock never resets, so a time names a place in the file.
  bool regular = true;

  /// How many frames come before a time.
  [[nodiscard]] std::int64_t count_before(std::int64_t ticks) const;
  [[nodiscard]] bool has_constant_rate() const;
};

/// Reads the file up to a little past `until_ticks`, or until a stop is requested.
FrameIndex scan_frames(const InputSettings& input, const StopRequested& stop = {},
                       std::int64_t until_ticks = INT64_MAX);

}  // namespace lcdfx::media
