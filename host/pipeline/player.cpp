#include "pipeline/player.hpp"

#include "pipeline/mask_file.hpp"

namespace lcdfx::pipeline {

Player::Player(const Recipe& recipe, const media::Destination& destination, Lane& lane, Station& station,
               Supervisor& supervisor)
    : recipe_(recipe), lane_(lane), supervisor_(supervisor), realtime_(recipe.source->settings().realtime) {
  if (supervisor.is_watched()) viewfinder_.emplace(recipe, station, supervisor);
  if (realtime_ && destination.counts_frames()) {
    gap_filler_.emplace(av_q2d(recipe.encoder.format.frame_rate),
                        destination.location == media::Location::kFile);
  }
  lane.planner().keep_gain_ready();
  if (!realtime_) return;
  lane.warm_up();
  supervisor.meter().note_dropped(0);
}

void Player::play(SegmentSink& sink) {
  dropped_at_start_ = recipe_.source->skipped();
  // A lone picture would be gone before anyone had seen it.
  if (viewfinder_ && !realtime_ && recipe_.source->demuxer().is_still_picture())
    supervisor_.control().pause(true);
  while (std::optional<Lane::Work> work = lane_.take()) {
    if (supervisor_.failed()) break;
    recipe_.source->pass_on_live_packets();
    if (work->source.frame) {
      play_frame(*work, sink);
    } else {
      lane_.deliver(*work, sink);
    }
    if (realtime_) supervisor_.meter().note_dropped(count_dropped());
  }
}

void Player::play_frame(Lane::Work& work, SegmentSink& sink) {
  const bool shown = work.source.shown;
  if (recipe_.paced && !realtime_ && shown)
    pacer_.wait_for(recipe_.source->player_seconds(work.source.frame->pts), supervisor_);
  take_new_look();
  if (realtime_) freeze_if_paused(work);
  lane_.draw(work);
  lane_.wait_for(work);
  if (frozen_) frozen_depth_ = work.depth;
  show(work);
  if (!realtime_ && shown) wait_while_paused(work);
  if (gap_filler_ && shown && !fill_gap_before(work, sink)) return;
  lane_.deliver(work, sink);
  if (realtime_ && shown) supervisor_.meter().note_delay(seconds_since(work.source.arrival));
}

bool Player::take_new_look() {
  const std::optional<Look> look = supervisor_.control().take_new_look();
  if (!look) return false;
  const effect::MaskTile mask = load_mask(*look);
  lane_.planner().set_look(*look, mask);
  if (viewfinder_) viewfinder_->set_look(*look, mask);
  return true;
}

void Player::freeze_if_paused(Lane::Work& work) {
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

void Player::wait_while_paused(Lane::Work& work) {
  while (supervisor_.control().paused() && !supervisor_.stopping()) {
    if (take_new_look()) {
      lane_.draw(work);
      lane_.wait_for(work);
      show(work);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

void Player::show(const Lane::Work& work) {
  if (!viewfinder_) return;
  const Meter::Timer timer(supervisor_.meter(), &StageSeconds::render);
  const AVFrame& frame = *work.source.frame;
  viewfinder_->show(lane_.picture_of(frame), work.depth.map, recipe_.source->player_seconds(frame.pts));
}

bool Player::fill_gap_before(const Lane::Work& work, SegmentSink& sink) {
  const std::int64_t repeats = gap_filler_.value().repeats_before(
      recipe_.source->player_seconds(work.source.frame->pts), count_dropped() - dropped_at_start_);
  if (repeats < 0) {
    ++left_out_;
    return false;
  }
  for (std::int64_t done = 0; done < repeats && !supervisor_.stopping(); ++done)
    lane_.send_to_encoder(work.segment, media::share(*last_drawn_), sink);
  last_drawn_ = media::share(*work.canvas.frame);
  last_drawn_->pts = 0;  // The encoder then puts it just after the frame before.
  return true;
}

std::int64_t Player::count_dropped() { return recipe_.source->dropped() + lane_.dropped() + left_out_; }

}  // namespace lcdfx::pipeline
