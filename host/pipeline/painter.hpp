#pragma once

#include "effect/planner.hpp"
#include "pipeline/station.hpp"
#include "pipeline/work.hpp"

namespace lcdfx::pipeline {

/// Pairs a lane's frames with their depth, and has its station draw them as the encoder takes them.
class Painter {
 public:
  /// `gpu_frames` is borrowed, and null unless the encoder takes its frames from that pool.
  Painter(const Recipe& recipe, Station& station, Supervisor& supervisor, AVBufferRef* gpu_frames);

  /// Before the first frame, on the thread that draws. It can take as long as decoding that frame does.
  void open_depth();
  /// Makes the tables, buffers and kernels that the first frames would otherwise wait for.
  void warm_up();

  /// Starts on the frame, with the depth that the work has, or else with its own.
  void draw(Work& work);
  /// May run on another thread than `draw`.
  void wait_for(const Work& work);

  [[nodiscard]] Frame picture_of(const AVFrame& frame) const;
  [[nodiscard]] effect::Planner& planner() { return planner_; }

 private:
  const Recipe& recipe_;
  Station& station_;
  Supervisor& supervisor_;
  CanvasPool canvases_;
  effect::Planner planner_;
  std::unique_ptr<depth::Cursor> depth_cursor_;
};

}  // namespace lcdfx::pipeline
