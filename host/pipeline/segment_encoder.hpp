#pragma once

#include "pipeline/station.hpp"
#include "pipeline/work.hpp"

namespace lcdfx::pipeline {

/// Encodes a lane's drawn frames, with a new encoder for each segment.
class SegmentEncoder {
 public:
  /// Opens the first, and throws if it does not open.
  SegmentEncoder(const Recipe& recipe, const Station& station, Supervisor& supervisor);

  /// Empty when frames are not encoded.
  [[nodiscard]] const AVCodecParameters& stream() const { return *stream_; }
  /// Null unless the encoder takes its frames in the GPU's memory.
  [[nodiscard]] AVBufferRef* gpu_frames() const { return gpu_frames_.get(); }

  /// Encodes the work's canvas, or ends its segment.
  void deliver(Work& work, SegmentSink& sink);
  /// For a frame that already has the output's time, and is not counted.
  void send(std::size_t segment, media::FramePtr frame, SegmentSink& sink);

 private:
  void set_output_time(AVFrame& output, const AVFrame& source) const;

  const Recipe& recipe_;
  Supervisor& supervisor_;
  media::BufferPtr gpu_frames_;
  std::optional<media::Encoder> encoder_;
  media::ParametersPtr stream_ = media::make_parameters();
};

}  // namespace lcdfx::pipeline
