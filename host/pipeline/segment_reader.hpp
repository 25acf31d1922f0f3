#pragma once

#include "pipeline/recipe.hpp"
#include "pipeline/segments.hpp"
#include "pipeline/supervisor.hpp"

namespace lcdfx::pipeline {

struct SourceFrame {
  media::FramePtr frame;
  /// Counted from the file's first frame.
  std::int64_t number = 0;
  /// False for a frame that is only looked at, for the gain of later ones.
  bool shown = true;
  /// In real time: when all that it is made from had been read.
  Clock::time_point arrival;
};

/// Decodes one segment after another into frames that a back end can read.
class SegmentReader {
 public:
  /// Decodes on `codec_device` what it can, unless that is null.
  SegmentReader(const Recipe& recipe, AVBufferRef* codec_device, Supervisor& supervisor);

  void start(const Segment& segment);

  /// Nothing at the segment's end, or when the job is stopping.
  std::optional<SourceFrame> next();

  /// Whether the last segment was read to its end.
  [[nodiscard]] bool finished_segment() const { return finished_; }

  /// Such as "h264 (NVDEC)". Known after the first frame.
  [[nodiscard]] std::string decoder_name() const;

  void report_flaws() const;

 private:
  media::FramePtr next_conformed();
  [[nodiscard]] bool comes_too_soon(double seconds);

  const Recipe& recipe_;
  Supervisor& supervisor_;
  std::unique_ptr<media::VideoReader> own_reader_;
  media::VideoReader* reader_;
  std::optional<media::Conformer> conformer_;
  Segment segment_;
  std::int64_t next_number_ = 0;
  double next_slot_ = 0;
  bool drained_ = false;
  bool finished_ = false;
  bool decoded_on_gpu_ = false;
};

/// How a job's decoder is opened.
media::ReaderSettings reader_settings(const InputSettings& input, int threads, AVBufferRef* codec_device,
                                      const Supervisor& supervisor);

}  // namespace lcdfx::pipeline
