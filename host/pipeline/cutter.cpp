#include "pipeline/cutter.hpp"

#include <fmt/core.h>

#include <cmath>

#include "effect/planner.hpp"
#include "media/encoder_choice.hpp"
#include "pipeline/job_count.hpp"

namespace lcdfx::pipeline {

const media::FrameIndex& Cutter::index() {
  if (!index_) index_ = media::scan_frames(recipe_.source->settings(), stop_, recipe_.source->end_ticks());
  return *index_;
}

std::int64_t Cutter::look_back_ticks() const {
  const NightVision& night = recipe_.look.night_vision;
  const bool follows_gain = !night.gain && (night.always || !night.ranges.empty());
  // The deinterlacer needs the frame before the first that is used.
  const double seconds =
      (follows_gain ? effect::kGainSeconds : 0) +
      (recipe_.source->may_be_interlaced() ? 2 / av_q2d(recipe_.source->format().frame_rate) : 0);
  return std::llround(std::ceil(seconds / av_q2d(recipe_.source->format().time_base)));
}

Segment Cutter::whole() {
  Segment segment{recipe_.source->begin_ticks(), recipe_.source->end_ticks()};
  const media::Demuxer& input = recipe_.source->demuxer();
  if (!recipe_.source->span().cuts_start || !input.is_repeatable() || input.is_still_picture())
    return segment;
  // A container's own index is enough to find the start, unless frames must be counted on the way there.
  if (recipe_.needs.frame_numbers || input.clock_may_jump()) {
    if (!index().regular) return segment;
    segment.first_number = index().count_before(segment.begin_ticks);
  }
  segment.decode_from_ticks = segment.begin_ticks - look_back_ticks();
  return segment;
}

std::string Cutter::obstacle() {
  const media::Demuxer& input = recipe_.source->demuxer();
  if (!input.is_repeatable() || input.settings().realtime) return "it is live, or can be read only once";
  if (recipe_.played) return "it is shown as it is made";
  if (input.is_still_picture() || recipe_.one_frame) return "there is only one picture to make";
  if (recipe_.needs.one_cursor) return "its depth can be read only once";
  if (!media::can_join_segments(recipe_.encoder))
    return fmt::format("what the encoder {} writes cannot be joined", recipe_.encoder.codec->name);
  if (!index().regular)
    return "its timestamps are missing, repeat or go back (copy it into a new .mp4 with ffmpeg first)";
  return "";
}

std::vector<Segment> Cutter::cut(int jobs, std::int64_t short_frames) {
  constexpr double kLongestSegmentSeconds = 10;
  if (!obstacle().empty()) return {whole()};
  const std::int64_t longest =
      std::llround(kLongestSegmentSeconds / av_q2d(recipe_.source->format().time_base));
  const std::int64_t fewest = forced_ ? 1 : std::min(short_frames, fewest_useful_frames(recipe_));
  return cut_segments(index(), whole(), {look_back_ticks(), longest, fewest, jobs});
}

}  // namespace lcdfx::pipeline
