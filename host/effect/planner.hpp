#pragma once

#include <memory>
#include <vector>

#include "effect/layout.hpp"

namespace lcdfx::effect {

/// Automatic gain follows the frames of this much time, the newest included.
inline constexpr double kGainSeconds = 0.5;

struct PlannedFrame {
  FramePlan plan;
  /// Owns the tables that `plan` points to.
  std::shared_ptr<const Layout> layout;
};

Size default_cell(Size frame);

/// A look's cell in a frame of this size, rounded down.
Size whole_cell(const Look& look, Size frame);

/// The viewer's distance at a moment: straight between keyframes, and held outside them.
double distance_at(const std::vector<DistanceKeyframe>& keyframes, double seconds);

/// Whether the brightness of a frame at this time bears on it or on a later one.
bool feeds_gain(const Look& look, double seconds);

/// Turns a look into the constants and tables for each frame of one stream.
class Planner {
 public:
  Planner(Look look, MaskTile tile);

  void set_look(Look look, MaskTile tile);

  /// Measures every frame, so that night vision has its gain at once when a new look switches it on.
  void keep_gain_ready() { keep_gain_ready_ = true; }

  /// Forgets the frames before, as after a seek.
  void restart() { grey_frames_ = 0; }

  /// Times must not go back. A target without planes makes a plan that only measures the source.
  PlannedFrame plan(const Frame& source, const Frame& target, const DepthMap& depth, double seconds);

 private:
  const std::shared_ptr<const Layout>& layout_for(const Frame& source, const Frame& target, int cell_scale);
  GreyWindow measure(const Frame& source, double seconds);

  Look look_;
  MaskTile tile_;
  /// One for each cell size that a glitch has used.
  std::vector<std::shared_ptr<const Layout>> layouts_;
  bool keep_gain_ready_ = false;
  std::vector<double> grey_seconds_ = std::vector<double>(kGreyHistory);
  int grey_newest_ = 0;
  int grey_frames_ = 0;
};

}  // namespace lcdfx::effect
