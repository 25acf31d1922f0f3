#include "pipeline/player.hpp"

#include "pipeline/mask_file.hpp"

namespace lcdfx::pipeline {

Player::Player(const Recipe& recipe, Station& station, Supervisor& supervisor,
               const media::Destination& destination)
    : Lane(recipe, station, supervisor) {
  if (supervisor.is_watched()) viewfinder_.emplace(recipe, station, supervisor);
  if (realtime_ && destination.counts_frames()) {
    gap_filler_.emplace(av_q2d(recipe.encoder.format.frame_rate),
                        destination.location == media::Location::kFile);
  }
  painter_.planner().keep_gain_ready();
  if (!realtime_) return;
  painter_.warm_up();
  supervisor.meter().note_dropped(0);
  if (feed_ != nullptr) skip_to_now();
}

void Player::skip_to_now() {
  constexpr double kLongestChaseSeconds = 1;
  media::VideoReader& reader = recipe_.source->first_reader();
  const Clock::time_point start = Clock::now();
  while (reader.peek() != nullptr && feed_->has_backlog() && seconds_since(start) < kLongestChaseSeconds) {
    reader.read();
    ++skipped_at_start_;
  }
  if (const AVFrame* newest = reader.peek()) recipe_.source->begin_no_sooner_than(newest->pts);
}

std::vector<Lane::Stage> Player::stages(Schedule& schedule, SegmentSink& sink) {
  const auto decode = [this, &schedule] {
    // A GPU decoder has too few surfaces for a burst of real-time frames.
    read(schedule, realtime_ ? nullptr : station_.codec_device.get(),
         [this](Work& work) { return realtime_ ? take_arrival(work) : decoded_.push(work); });
    close();
  };
  return {decode, [this, &sink] { play(sink); }};
}

void Player::close() {
  arrived_.close();
  decoded_.close();
}

bool Player::take_arrival(Work& work) {
  const bool shown = work.source.frame && work.source.shown;
  if (shown && recipe_.paced)
    pacer_.wait_for(recipe_.source->player_seconds(work.source.frame->pts), supervisor_);
  work.source.arrival = feed_ != nullptr ? feed_->arrival() : Clock::now();
  work.source.number += dropped_at_source();
  return arrived_.push(std::move(work), shown);
}

void Player::play(SegmentSink& sink) {
  painter_.open_depth();
  // A lone picture would be gone before anyone had seen it.
  if (viewfinder_ && !realtime_ && recipe_.source->demuxer().is_still_picture())
    supervisor_.control().pause(true);
  while (std::optional<Work> work = realtime_ ? arrived_.pop() : decoded_.pop()) {
    if (supervisor_.failed()) break;
    // Not on the feed's thread, whose reading a slow output must not hold up.
    if (feed_ != nullptr) recipe_.relay->take(feed_->take_others());
    if (work->source.frame) {
      play_frame(*work, sink);
    } else {
      encoder_.deliver(*work, sink);
    }
    if (realtime_) supervisor_.meter().note_dropped(dropped());
  }
}

void Player::play_frame(Work& work, SegmentSink& sink) {
  const bool shown = work.source.shown;
  if (recipe_.paced && !realtime_ && shown)
    pacer_.wait_for(recipe_.source->player_seconds(work.source.frame->pts), supervisor_);
  take_new_look();
  if (realtime_) freeze_if_paused(work);
  painter_.draw(work);
  painter_.wait_for(work);
  if (frozen_) frozen_depth_ = work.depth;
  show(work);
  if (!realtime_ && shown) wait_while_paused(work);
  if (gap_filler_ && shown && !fill_gap_before(work, sink)) return;
  encoder_.deliver(work, sink);
  if (realtime_ && shown) supervisor_.meter().note_delay(seconds_since(work.source.arrival));
}

bool Player::take_new_look() {
  const std::optional<Look> look = supervisor_.control().take_new_look();
  if (!look) return false;
  const effect::MaskTile mask = load_mask(*look);
  painter_.planner().set_look(*look, mask);
  if (viewfinder_) viewfinder_->set_look(*look, mask);
  return true;
}

void Player::freeze_if_paused(Work& work) {
  if (!supervisor_.control().paused()) {
    frozen_.reset();
    frozen_depth_ = {};
    return;
  }
  if (!frozen_) frozen_ = media::share(*work.source.frame);
  frozen_->pts = work.source.frame->pts;
  work.source.frame = media::share(*frozen_);
  work.depth = frozen_depth_;
}

void Player::wait_while_paused(Work& work) {
  while (supervisor_.control().paused() && !supervisor_.stopping()) {
    if (take_new_look()) {
      painter_.draw(work);
      painter_.wait_for(work);
      show(work);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

void Player::show(const Work& work) {
  if (!viewfinder_) return;
  const Meter::Timer timer(supervisor_.meter(), &StageSeconds::render);
  const AVFrame& frame = *work.source.frame;
  viewfinder_->show(painter_.picture_of(frame), work.depth.map, recipe_.source->player_seconds(frame.pts));
}

bool Player::fill_gap_before(const Work& work, SegmentSink& sink) {
  const std::int64_t repeats = gap_filler_.value().repeats_before(
      recipe_.source->player_seconds(work.source.frame->pts), dropped() - skipped_at_start_);
  if (repeats < 0) {
    ++left_out_;
    return false;
  }
  for (std::int64_t done = 0; done < repeats && !supervisor_.stopping(); ++done)
    encoder_.send(work.segment, media::share(*last_drawn_), sink);
  last_drawn_ = media::share(*work.canvas.frame);
  last_drawn_->pts = 0;  // The encoder then puts it just after the frame before.
  return true;
}

std::int64_t Player::dropped_at_source() const {
  return feed_ != nullptr ? skipped_at_start_ + feed_->dropped() : 0;
}

}  // namespace lcdfx::pipeline
