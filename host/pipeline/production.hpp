#pragma once

#include <future>
#include <list>

#include "media/destination.hpp"
#include "pipeline/backends.hpp"
#include "pipeline/player.hpp"

namespace lcdfx::pipeline {

/// A job with everything opened but its output: the input, the back ends, the depth and the encoder.
///
/// The steps are: cut the video into segments, staff lanes for them, and render them into a sink.
class Production {
 public:
  /// Throws, having created nothing, if any of it cannot be opened.
  Production(const Job& job, const media::Destination& destination, Supervisor& supervisor);

  [[nodiscard]] const Recipe& recipe() const { return recipe_; }
  [[nodiscard]] Source& source() { return *source_; }

  /// How many jobs the user asked for, or would pay.
  [[nodiscard]] int wanted_jobs() const;

  /// Segments for this many jobs, none much over ten seconds. Just one where the file cannot be cut safely.
  /// They may be as short as `short_frames` even where longer ones would be faster.
  std::vector<Segment> cut(int jobs, std::int64_t short_frames = INT64_MAX);
  /// Why the file cannot be cut safely. Empty when it can.
  std::string obstacle_to_cutting();
  /// Reads the whole file, the first time.
  const media::FrameIndex& index();
  /// Everything that --start and --duration keep, as one segment.
  Segment whole();

  /// Before `staff`: encodes as an earlier run did, however many jobs there are now.
  void pin_encoder(const Dictionary& options, int threads);

  /// Opens up to this many lanes: as many as the encoder allows. Returns how many that is.
  int staff(int jobs);

  /// How to open the output for the video of these lanes.
  [[nodiscard]] media::OutputRequest output_request() const;

  /// Returns when every segment has ended or the job was cancelled, and throws the first error.
  void render(std::vector<Segment> segments, SegmentSink& sink);

  [[nodiscard]] Report report() const;

 private:
  void open_input(std::future<Backends>& starting);
  void open_depth();
  void choose_encoder();
  void note_gpu_memory();
  [[nodiscard]] std::int64_t look_back_ticks() const;

  Job job_;
  media::Destination destination_;
  Supervisor& supervisor_;
  Backends backends_;
  std::list<Station> stations_;
  std::unique_ptr<Source> source_;
  std::unique_ptr<depth::Source> depth_;
  Recipe recipe_;
  std::optional<media::FrameIndex> index_;
  std::list<Lane> lanes_;
  std::optional<Player> player_;
  std::unique_ptr<AVCodecParameters, media::FreeByAddress<avcodec_parameters_free>> video_parameters_;
  std::optional<int> pinned_encoder_threads_;
  Setup setup_;
};

/// How to open a job's output, but for the description of its video.
media::OutputRequest output_request_for(const Job& job, const media::Destination& destination,
                                        const Source& source, Supervisor& supervisor);

}  // namespace lcdfx::pipeline
