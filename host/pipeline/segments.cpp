#include "pipeline/segments.hpp"

namespace lcdfx::pipeline {

std::vector<Segment> cut_segments(const media::FrameIndex& index, const Segment& whole,
                                  const CutRules& rules) {
  const std::int64_t end_number = index.count_before(whole.end_ticks);
  std::vector<Segment> segments{whole};
  for (const std::int64_t keyframe : index.keyframes) {
    const std::int64_t first = index.count_before(segments.back().begin_ticks);
    const std::int64_t number = index.count_before(keyframe + rules.look_back_ticks);
    const std::int64_t frames = number - first;
    if (frames < rules.fewest_frames || end_number - number < (rules.fewest_frames + 1) / 2) continue;
    const std::int64_t cut = index.frames[number];
    const bool long_enough = cut - index.frames[first] >= rules.longest_ticks;
    const bool fair_share = rules.jobs > 1 && frames * rules.jobs * 2 >= end_number - first;
    if (!long_enough && !fair_share) continue;
    segments.back().end_ticks = cut;
    segments.push_back({cut, whole.end_ticks, keyframe, number});
  }
  return segments;
}

}  // namespace lcdfx::pipeline
