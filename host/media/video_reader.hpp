#pragma once

#include "media/demuxer.hpp"

namespace lcdfx::media {

struct ReaderSettings {
  /// 0 lets FFmpeg choose. More than one holds frames back, unless `low_delay`.
  int threads = 1;
  bool low_delay = false;
  /// Decodes on this GPU what it can. Borrowed.
  AVBufferRef* codec_device = nullptr;
  /// How many decoded frames the caller keeps at once. A GPU decoder's surfaces are few.
  int frames_held = 0;
  /// Takes the other streams' packets. Without it they are skipped.
  std::function<void(PacketPtr)> on_other_packet;
  StopRequested stop;
};

/// What was wrong with the input so far.
struct Flaws {
  bool damaged = false;
  bool times_repaired = false;
};

/// Decodes an input's video track into frames with rising times and complete colour tags.
class VideoReader {
 public:
  VideoReader(const InputSettings& input, ReaderSettings settings);

  [[nodiscard]] const Demuxer& demuxer() const { return *demuxer_; }
  [[nodiscard]] AVRational time_base() const { return demuxer_->video().time_base; }
  [[nodiscard]] const char* decoder_name() const { return decoder_->codec->name; }
  [[nodiscard]] Flaws flaws() const;

  /// Null at the end. Damaged frames that do not decode are passed over.
  FramePtr read();

  /// The frame that `read` returns next, or null.
  const AVFrame* peek();

  /// After this, `read` goes on from a cleanly decoded frame at or before `ticks`, or from the first.
  /// Only for a repeatable input whose clock is never reset.
  void seek(std::int64_t ticks);

 private:
  void open_decoder();
  void restart();
  void note_failure(int status);
  FramePtr decode();
  void send_packet();

  ReaderSettings settings_;
  std::unique_ptr<Demuxer> demuxer_;
  CodecContextPtr decoder_;
  RisingTimes times_;
  FramePtr peeked_;
  bool started_ = false;
  bool has_decoded_ = false;
  bool drained_ = false;
  bool awaits_keyframe_ = false;
  /// After a seek into an open group, the frames before its keyframe lack their references.
  std::int64_t first_clean_ticks_ = INT64_MIN;
  std::int64_t newest_sent_ticks_ = INT64_MIN;
  bool damaged_ = false;
  bool damaged_before_seek_ = false;
};

}  // namespace lcdfx::media
