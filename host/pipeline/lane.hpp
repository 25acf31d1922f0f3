#pragma once

#include "pipeline/painter.hpp"
#include "pipeline/segment_encoder.hpp"

namespace lcdfx::pipeline {

/// The segments of a run, which the lanes take in order.
struct Schedule {
  std::vector<Segment> segments;
  /// Called by the lane that decodes the run's first frame, with its decoder's name.
  std::function<void(const std::string&)> on_first_frame;
  std::atomic<std::size_t> taken = 0;
  std::atomic<bool> has_first_frame = false;
};

/// One of the jobs that run at once: a reader, a painter and an encoder. Its kinds differ in how frames pass
/// between those.
class Lane {
 public:
  using Stage = std::function<void()>;

  /// Opens the encoder, and throws if it does not open.
  Lane(const Recipe& recipe, Station& station, Supervisor& supervisor);
  virtual ~Lane() = default;

  [[nodiscard]] const AVCodecParameters& stream() const { return encoder_.stream(); }

  /// Each needs a thread of its own.
  virtual std::vector<Stage> stages(Schedule& schedule, SegmentSink& sink) = 0;
  /// Makes them all return soon.
  virtual void close() = 0;

 protected:
  /// Decodes segments until none is left or `pass_on` returns false; on `codec_device`, unless that is null.
  void read(Schedule& schedule, AVBufferRef* codec_device, const std::function<bool(Work&)>& pass_on);

  const Recipe& recipe_;
  Station& station_;
  Supervisor& supervisor_;
  SegmentEncoder encoder_;
  Painter painter_;

 private:
  /// Outlives `read`, whose last frames are still on their way.
  std::optional<SegmentReader> reader_;
};

}  // namespace lcdfx::pipeline
