#include "pipeline/gap_filler.hpp"

#include <algorithm>

namespace lcdfx::pipeline {

std::int64_t GapFiller::repeats_before(double seconds, std::int64_t dropped) {
  // More than half a frame either way, or a camera's jitter would repeat one frame and lose the next.
  constexpr double kSlack = 0.75;
  constexpr double kLongestGapSeconds = 60;
  const double slot = seconds * rate_;
  const double missing = slot - next_slot_.value_or(slot);
  if (missing < -kSlack && recording_) return -1;
  // A longer gap is a leap of the source's clock.
  if (!next_slot_ || missing < -kSlack || missing > kLongestGapSeconds * rate_) {
    next_slot_ = slot + 1;
    return 0;
  }
  const auto gap = static_cast<std::int64_t>(missing + 1 - kSlack);
  *next_slot_ += static_cast<double>(gap + 1);
  if (recording_) return gap;
  // The count runs ahead of the frames, so a drop may belong to a later gap.
  const std::int64_t own_doing = std::min(gap, dropped - drops_placed_);
  drops_placed_ += own_doing;
  return gap - own_doing;
}

}  // namespace lcdfx::pipeline
