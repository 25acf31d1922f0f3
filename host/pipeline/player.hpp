#pragma once

#include "media/live_queue.hpp"
#include "pipeline/bounded_queue.hpp"
#include "pipeline/gap_filler.hpp"
#include "pipeline/lane.hpp"
#include "pipeline/pacer.hpp"
#include "pipeline/viewfinder.hpp"

namespace lcdfx::pipeline {

/// A lane for someone who is watching. One thread takes each frame all the way from the decoder out, so no
/// finished frame grows old in a queue, and a new look shows on the next.
class Player final : public Lane {
 public:
  /// In real time it warms up, and then moves a live source's start to its newest frame.
  Player(const Recipe& recipe, Station& station, Supervisor& supervisor,
         const media::Destination& destination);

  std::vector<Stage> stages(Schedule& schedule, SegmentSink& sink) override;
  void close() override;

 private:
  void skip_to_now();
  bool take_arrival(Work& work);
  void play(SegmentSink& sink);
  void play_frame(Work& work, SegmentSink& sink);
  /// Returns whether there was a new one.
  bool take_new_look();
  void freeze_if_paused(Work& work);
  void wait_while_paused(Work& work);
  void show(const Work& work);
  /// Returns whether the frame itself still has a place.
  bool fill_gap_before(const Work& work, SegmentSink& sink);
  /// The frames that never got as far as the decoder's queue, and all that were lost.
  [[nodiscard]] std::int64_t dropped_at_source() const;
  [[nodiscard]] std::int64_t dropped() const { return dropped_at_source() + arrived_.dropped() + left_out_; }

  bool realtime_ = recipe_.source->settings().realtime;
  /// Null unless the source cannot wait.
  media::LiveFeed* feed_ = recipe_.source->demuxer().feed();
  /// Frames come through the first in real time, and else through the second.
  media::LiveQueue<Work> arrived_;
  BoundedQueue<Work> decoded_{2};
  Pacer pacer_;
  std::optional<Viewfinder> viewfinder_;
  std::optional<GapFiller> gap_filler_;
  media::FramePtr last_drawn_;
  std::int64_t skipped_at_start_ = 0;
  std::int64_t left_out_ = 0;
  media::FramePtr frozen_;
  depth::HeldMap frozen_depth_;
};

}  // namespace lcdfx::pipeline
