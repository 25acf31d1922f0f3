#pragma once

#include "pipeline/gap_filler.hpp"
#include "pipeline/pacer.hpp"
#include "pipeline/viewfinder.hpp"

namespace lcdfx::pipeline {

/// Runs a lane for someone who is watching: in place of its `render` and `encode`, it takes one frame at a
/// time all the way out. No finished frame then grows old in a queue, and a new look shows on the next.
class Player {
 public:
  /// Draws the first frame for nothing, because a first drawing is slow.
  Player(const Recipe& recipe, const media::Destination& destination, Lane& lane, Station& station,
         Supervisor& supervisor);

  void play(SegmentSink& sink);

 private:
  void play_frame(Lane::Work& work, SegmentSink& sink);
  /// Returns whether there was a new one.
  bool take_new_look();
  void freeze_if_paused(Lane::Work& work);
  void wait_while_paused(Lane::Work& work);
  void show(const Lane::Work& work);
  /// Returns whether the frame itself still has a place.
  bool fill_gap_before(const Lane::Work& work, SegmentSink& sink);
  std::int64_t count_dropped();

  const Recipe& recipe_;
  Lane& lane_;
  Supervisor& supervisor_;
  bool realtime_;
  Pacer pacer_;
  std::optional<Viewfinder> viewfinder_;
  std::optional<GapFiller> gap_filler_;
  media::FramePtr last_drawn_;
  std::int64_t dropped_at_start_ = 0;
  std::int64_t left_out_ = 0;
  media::FramePtr frozen_;
  depth::HeldMap frozen_depth_;
};

}  // namespace lcdfx::pipeline
