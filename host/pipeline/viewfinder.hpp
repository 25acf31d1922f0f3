#pragma once

#include "effect/planner.hpp"
#include "pipeline/canvas_pool.hpp"
#include "pipeline/recipe.hpp"
#include "pipeline/station.hpp"
#include "pipeline/supervisor.hpp"

namespace lcdfx::pipeline {

/// Draws frames a second time, for a screen. The back end thereby applies their matrix and range and maps
/// HDR's tones, whatever the output is made of.
class Viewfinder {
 public:
  Viewfinder(const Recipe& recipe, Station& station, Supervisor& supervisor);

  void set_look(const Look& look, const effect::MaskTile& mask);

  /// Hands the result to the observer. Call it once for each frame that the lane draws, after that is
  /// done: the two share the renderer's record of brightness.
  void show(const Frame& picture, const DepthMap& depth, double seconds);

 private:
  Station& station_;
  Supervisor& supervisor_;
  Look look_;
  double pixel_aspect_;
  CanvasPool canvases_;
  effect::Planner planner_;
};

}  // namespace lcdfx::pipeline
