#include "media/timeline.hpp"

#include <algorithm>

#include "media/versions.hpp"

namespace lcdfx::media {

void ClockResets::apply(AVPacket& packet, const AVStream& stream, bool jumps_ahead) {
  // Smaller steps back are jitter, or the reordering of frames that have no decoding time.
  constexpr std::int64_t kBackUs = 300'000;
  constexpr std::int64_t kAheadUs = 10'000'000;
  const AVMediaType type = stream.codecpar->codec_type;
  const bool continuous = type == AVMEDIA_TYPE_VIDEO || type == AVMEDIA_TYPE_AUDIO;
  if (tracks_.size() <= static_cast<std::size_t>(stream.index)) {
    tracks_.resize(stream.index + 1, {.stretch = shifts_us_.size() - 1});
  }
  Track& track = tracks_[stream.index];
  // Packets that an edit list hides go back in time without any reset.
  if (!continuous) {
    track.stretch = shifts_us_.size() - 1;
  } else if (packet.dts != AV_NOPTS_VALUE && (packet.flags & AV_PKT_FLAG_DISCARD) == 0) {
    const std::int64_t time_us = av_rescale_q(packet.dts, stream.time_base, kMicroseconds);
    const std::int64_t step_us = track.last_us == AV_NOPTS_VALUE ? 0 : time_us - track.last_us;
    const std::int64_t duration_us = av_rescale_q(packet.duration, stream.time_base, kMicroseconds);
    if (step_us < -kBackUs || (jumps_ahead && step_us > kAheadUs)) {
      if (track.stretch + 1 == shifts_us_.size()) {
        shifts_us_.push_back(shifts_us_.back() + track.step_us - step_us);
      }
      track.old_end_us = track.last_us + track.step_us + shifts_us_[track.stretch];
      track.stretch = shifts_us_.size() - 1;
    } else if (duration_us > 0 || step_us > 0) {
      track.step_us = duration_us > 0 ? duration_us : step_us;
    }
    track.last_us = time_us;
    // Players take sound as it comes, so an overlap would delay all that follows.
    if (type == AVMEDIA_TYPE_AUDIO &&
        time_us + shifts_us_[track.stretch] + track.step_us / 2 < track.old_end_us) {
      packet.flags |= AV_PKT_FLAG_DISCARD;
    }
  }
  const std::int64_t shift = av_rescale_q(shifts_us_[track.stretch], kMicroseconds, stream.time_base);
  if (packet.pts != AV_NOPTS_VALUE) packet.pts += shift;
  if (packet.dts != AV_NOPTS_VALUE) packet.dts += shift;
}

RisingTimes::RisingTimes(AVRational time_base, AVRational frame_rate)
    : time_base_(time_base), frame_period_(av_inv_q(frame_rate)) {}

void RisingTimes::apply(AVFrame& frame) {
  const std::int64_t stated = frame.best_effort_timestamp;
  const std::int64_t period = std::max<std::int64_t>(1, av_rescale_q(1, frame_period_, time_base_));
  const bool missing = stated == AV_NOPTS_VALUE;
  if (last_ == AV_NOPTS_VALUE || (!missing && stated > last_)) {
    frame.pts = anchor_ = missing ? 0 : stated;
    frames_since_anchor_ = stuck_frames_ = 0;
  } else {
    repaired_ |= !missing;
    stuck_frames_ = !missing && stated > last_stated_ ? 0 : stuck_frames_ + 1;
    if (missing || stuck_frames_ > 1) {
      frame.pts =
          std::max(last_ + 1, anchor_ + av_rescale_q(++frames_since_anchor_, frame_period_, time_base_));
    } else {
      // A clock that still runs catches up with half steps.
      frame.pts = anchor_ = last_ + (period + 1) / 2;
      frames_since_anchor_ = 0;
    }
  }
  if (duration_of(frame) <= 0) duration_of(frame) = period;
  last_ = frame.pts;
  last_stated_ = stated;
}

}  // namespace lcdfx::media
