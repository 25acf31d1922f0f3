#include "pipeline/gap_filler.hpp"

#include <algorithm>
#include <utility>

namespace lcdfx::pipeline {

std::int64_t GapFiller::repeats_before(double seconds, std::int64_t dropped) {
  // More than half a frame either way, or a camera's jitter would repeat one frame and lose the next.
  constexpr double kSlack = 0.75;
  constexpr double kLongestGapSeconds = 60;
  const double slot = seconds * rate_;
  const std::int64_t newly_dropped = dropped - std::exchange(dropped_, dropped);
  const double missing = slot - next_slot_.value_or(slot);
  if (missing < -kSlack && recording_) return -1;
  // A longer gap is a leap of the source's clock.
  if (!next_slot_ || missing < -kSlack || missing > kLongestGapSeconds * rate_) {
    next_slot_ = slot + 1;
    return 0;
  }
  const auto gap = static_cast<std::int64_t>(missing + 1 - kSlack);
  *next_slot_ += static_cast<double>(gap + 1);
  return recording_ ? gap : std::max<std::int64_t>(0, gap - newly_dropped);
}

}  // namespace lcdfx::pipeline
