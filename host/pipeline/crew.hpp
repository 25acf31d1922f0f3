#pragma once

#include <list>

#include "pipeline/backends.hpp"
#include "pipeline/lane.hpp"

namespace lcdfx::pipeline {

/// The lanes of a run, and their threads.
class Crew {
 public:
  /// Opens up to this many lanes, as many as the encoder allows. It adds to `stations`, which must outlive
  /// it.
  Crew(int jobs, const Recipe& recipe, const media::Destination& destination, const Backends& backends,
       std::list<Station>& stations, Supervisor& supervisor);

  [[nodiscard]] const Setup& setup() const { return setup_; }
  [[nodiscard]] const AVCodecParameters& stream() const { return lanes_.front()->stream(); }

  /// Returns when every segment has ended or the job was cancelled, and throws the first error.
  void render(std::vector<Segment> segments, SegmentSink& sink);

 private:
  void note_gpu_memory();

  const Recipe& recipe_;
  const Backends& backends_;
  Supervisor& supervisor_;
  std::vector<std::unique_ptr<Lane>> lanes_;
  Setup setup_;
};

}  // namespace lcdfx::pipeline
