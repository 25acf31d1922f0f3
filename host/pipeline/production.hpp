#pragma once

#include <future>

#include "media/destination.hpp"
#include "pipeline/crew.hpp"
#include "pipeline/cutter.hpp"

namespace lcdfx::pipeline {

/// Opens all of a job but its output: the input, the back ends, the depth and the encoder.
///
/// Its cutter then makes segments, and the crew that it staffs renders them into a sink.
class Production {
 public:
  /// Throws, having created nothing, if any of it cannot be opened.
  Production(const Job& job, const media::Destination& destination, Supervisor& supervisor);

  [[nodiscard]] const Recipe& recipe() const { return recipe_; }
  [[nodiscard]] const Source& source() const { return *source_; }
  [[nodiscard]] Cutter& cutter() { return cutter_; }
  /// How many jobs the user asked for, or would pay.
  [[nodiscard]] int wanted_jobs() const;

  /// Before `staff`: encodes as an earlier run did, however many jobs there are now.
  void pin_encoder(const Dictionary& options, int threads);
  /// Shares the cores among this many lanes, and opens them.
  void staff(int jobs);

  // These two need `staff` first.
  [[nodiscard]] Crew& crew() { return *crew_; }
  [[nodiscard]] media::OutputRequest output_request() const;

  [[nodiscard]] Report report() const;

 private:
  void open_input(std::future<Backends>& starting);
  void open_depth();
  void choose_encoder();

  Job job_;
  media::Destination destination_;
  Supervisor& supervisor_;
  Backends backends_;
  std::list<Station> stations_;
  Relay relay_;
  std::unique_ptr<Source> source_;
  std::unique_ptr<depth::Source> depth_;
  Recipe recipe_;
  Cutter cutter_{recipe_, job_.jobs.has_value(), supervisor_.stop_request()};
  std::optional<int> pinned_encoder_threads_;
  std::unique_ptr<Crew> crew_;
};

/// How to open a job's output, but for the description of its video.
media::OutputRequest output_request_for(const Job& job, const media::Destination& destination,
                                        const Source& source, Supervisor& supervisor);

}  // namespace lcdfx::pipeline
