#pragma once

#include "pipeline/recipe.hpp"
#include "pipeline/segments.hpp"

namespace lcdfx::pipeline {

/// Decides whether and where a recipe's video is cut into segments.
class Cutter {
 public:
  /// `forced`: the user chose the number of jobs, so segments are cut even where they do not pay.
  Cutter(const Recipe& recipe, bool forced, media::StopRequested stop)
      : recipe_(recipe), forced_(forced), stop_(std::move(stop)) {}

  /// Segments for this many jobs, none much over ten seconds. Just one where the file cannot be cut safely.
  /// They may be as short as `short_frames` even where longer ones would be faster.
  std::vector<Segment> cut(int jobs, std::int64_t short_frames = INT64_MAX);
  /// Why the file cannot be cut safely. Empty when it can.
  std::string obstacle();
  /// Reads the whole file, the first time.
  const media::FrameIndex& index();
  /// Everything that --start and --duration keep, as one segment.
  Segment whole();

 private:
  [[nodiscard]] std::int64_t look_back_ticks() const;

  const Recipe& recipe_;
  bool forced_;
  media::StopRequested stop_;
  std::optional<media::FrameIndex> index_;
};

}  // namespace lcdfx::pipeline
