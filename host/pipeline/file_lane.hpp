#pragma once

#include "pipeline/bounded_queue.hpp"
#include "pipeline/lane.hpp"

namespace lcdfx::pipeline {

/// A lane for throughput. Reading, rendering and encoding each work on a frame as soon as it is there.
class FileLane final : public Lane {
 public:
  using Lane::Lane;

  std::vector<Stage> stages(Schedule& schedule, SegmentSink& sink) override;
  void close() override;

 private:
  void render();
  void encode(SegmentSink& sink);

  BoundedQueue<Work> decoded_{2};
  /// With the one that each of its two threads holds, these are all the frames in flight.
  BoundedQueue<Work> drawn_{Renderer::kInFlight - 2};
};

}  // namespace lcdfx::pipeline
