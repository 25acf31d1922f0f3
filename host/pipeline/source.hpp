#pragma once

#include "media/conformer.hpp"
#include "media/output.hpp"
#include "media/video_reader.hpp"

namespace lcdfx::pipeline {

/// An opened input, described by its first frame: headers are not to be trusted with that.
class Source {
 public:
  /// `settings` are for the reader that decodes that frame. Throws if there is none.
  Source(const InputSettings& input, media::ReaderSettings settings);

  [[nodiscard]] const InputSettings& settings() const { return demuxer().settings(); }
  [[nodiscard]] const media::Demuxer& demuxer() const { return reader_->demuxer(); }
  [[nodiscard]] const media::Conformance& conformance() const { return conformance_; }
  /// Once upright.
  [[nodiscard]] const media::VideoFormat& format() const { return format_; }
  [[nodiscard]] bool may_be_interlaced() const { return interlaced_; }
  [[nodiscard]] bool is_transparent() const { return transparent_; }

  /// Stretches the frames so that their pixels are square.
  void make_pixels_square();

  /// The part that --start and --duration keep.
  [[nodiscard]] const media::Span& span() const { return span_; }
  /// The same for the video: a frame is kept if its time is from the first up to, but not, the second.
  [[nodiscard]] std::int64_t begin_ticks() const {
    return span_.cuts_start ? first_ticks_from(span_.begin_us) : INT64_MIN;
  }
  [[nodiscard]] std::int64_t end_ticks() const {
    return span_.end_us == INT64_MAX ? INT64_MAX : first_ticks_from(span_.end_us);
  }
  /// Moves the span on, with its length kept, so that it starts with the frame that has this time.
  void begin_no_sooner_than(std::int64_t ticks);
  /// 0 when unknown.
  [[nodiscard]] double expected_seconds() const;

  /// A frame's time as a player shows it, and counted from the first frame.
  [[nodiscard]] double player_seconds(std::int64_t ticks) const;
  [[nodiscard]] double seconds_from_first(std::int64_t ticks) const {
    return media::to_seconds(ticks - first_ticks_, format_.time_base);
  }

  /// The reader that found the first frame, and still has it to give. The only one of a pipe.
  [[nodiscard]] media::VideoReader& first_reader() { return *reader_; }

 private:
  [[nodiscard]] std::int64_t first_ticks_from(std::int64_t time_us) const;
  void begin_at(std::int64_t time_us);

  std::unique_ptr<media::VideoReader> reader_;
  media::Conformance conformance_;
  media::VideoFormat format_;
  media::Span span_;
  std::int64_t origin_us_ = 0;
  std::int64_t first_ticks_ = 0;
  bool interlaced_ = false;
  bool transparent_ = false;
};

}  // namespace lcdfx::pipeline
