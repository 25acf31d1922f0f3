#include "depth/timed_reader.hpp"

#include <algorithm>

#include "media/frame_index.hpp"

namespace lcdfx::depth {

Clock clock_of(media::VideoReader& reader, const media::StopRequested& stop) {
  const media::Demuxer& demuxer = reader.demuxer();
  const AVFrame* first = reader.peek();
  if (first == nullptr) throw demuxer.undecodable();
  const bool timed = demuxer.is_repeatable() && demuxer.video().start_time != AV_NOPTS_VALUE;
  return {first->pts,
          timed && (!demuxer.clock_may_jump() || media::scan_frames(demuxer.settings(), stop).regular)};
}

double TimedReader::seconds_of(const AVFrame& frame) const {
  return clock_.seconds_at(frame.pts, reader_->time_base());
}

void TimedReader::leap_towards(double seconds) {
  if (!clock_.seekable || last_seconds_) return;
  const AVFrame* next = current_ ? reader_->peek() : nullptr;
  if (current_ && next == nullptr) return;
  if (seconds - (next != nullptr ? seconds_of(*next) : 0) <= kLeapSeconds) return;
  reader_->seek(clock_.ticks_at(seconds, reader_->time_base()));
  current_.reset();
}

const SharedFrame& TimedReader::nearest(double seconds) {
  leap_towards(seconds);
  if (!current_) current_ = reader_->read();
  if (!current_) throw reader_->demuxer().undecodable();
  // Times rounded to milliseconds would send the ties of a half-rate map now one way, now the other.
  const double tie_seconds = std::min(0.002, 0.125 / av_q2d(reader_->demuxer().frame_rate()));
  // A frame that is on time needs no look at the next, for which a pipe's writer may not be ready.
  while (!last_seconds_ && seconds - seconds_of(*current_) > tie_seconds / 2) {
    const double behind = seconds - seconds_of(*current_);
    const AVFrame* next = reader_->peek();
    if (next == nullptr) {
      last_seconds_ = seconds_of(*current_);
    } else if (const double ahead = seconds_of(*next) - seconds; ahead <= 0 || ahead < behind - tie_seconds) {
      current_ = reader_->read();
    } else {
      break;
    }
  }
  return current_;
}

}  // namespace lcdfx::depth
