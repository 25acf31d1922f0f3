#pragma once

#include <cstdint>
#include <optional>

namespace lcdfx::pipeline {

/// Keeps time in an output whose frames have none, by saying when a frame must be repeated or left out.
class GapFiller {
 public:
  /// Frames dropped for a slow reader are made up for only in a `recording`. Repeats in a pipe would keep
  /// its reader just as far behind.
  GapFiller(double frames_per_second, bool recording) : rate_(frames_per_second), recording_(recording) {}

  /// How often to repeat the frame before the one with this time, or -1 to leave this one out. `dropped` is
  /// the count since the output began.
  std::int64_t repeats_before(double seconds, std::int64_t dropped);

 private:
  double rate_;
  bool recording_;
  std::optional<double> next_slot_;
  std::int64_t drops_placed_ = 0;
};

}  // namespace lcdfx::pipeline
