#pragma once

#include <deque>

#include "media/av.hpp"
#include "media/camera.hpp"
#include "media/descriptor_io.hpp"
#include "media/jpeg_splitter.hpp"
#include "media/live_feed.hpp"
#include "media/timeline.hpp"

namespace lcdfx::media {

/// FFmpeg's own bound on a frame's area, which is a little under kMaxSide squared.
inline constexpr std::int64_t kMaxPixels = 260'000'000;

/// An open input: its streams, which of them is the video, and its packets.
class Demuxer {
 public:
  /// Throws unless the input has a video track of an allowed size.
  explicit Demuxer(const InputSettings& input, StopRequested stop = {});
  Demuxer(const Demuxer&) = delete;
  Demuxer& operator=(const Demuxer&) = delete;

  [[nodiscard]] const InputSettings& settings() const { return settings_; }
  /// The input as messages name it.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const AVFormatContext& format() const { return *format_; }
  [[nodiscard]] const AVStream& video() const { return *format_->streams[video_index_]; }

  /// The video tracks that are not cover art, as `InputSettings::video_track` counts them.
  [[nodiscard]] std::vector<const AVStream*> video_tracks() const;

  /// A believable rate. For variable-rate video it is only typical.
  [[nodiscard]] AVRational frame_rate() const { return frame_rate_; }

  /// The timestamp that a player shows as 0:00, in microseconds.
  [[nodiscard]] std::int64_t origin_us() const { return origin_us_; }

  /// The stated length. It may be wrong, so it serves only to show progress.
  [[nodiscard]] std::optional<double> stated_seconds() const;

  /// Whether a second Demuxer would read the same packets, as it does from a file.
  [[nodiscard]] bool is_repeatable() const { return repeatable_; }
  [[nodiscard]] bool is_still_picture() const;

  /// Null unless the input is real time and cannot wait. `read` then gives only the video.
  [[nodiscard]] LiveFeed* feed() const { return feed_.get(); }

  /// Why such an input broke off. Empty unless it did.
  [[nodiscard]] std::string failure() const { return feed_ ? feed_->failure() : ""; }
  /// Whether the container's clock may be reset midway. Only a scan tells if such a file can be sought.
  [[nodiscard]] bool clock_may_jump() const;

  /// Lets the container skip the other streams' packets, where their times are not needed.
  void keep_only(const std::function<bool(const AVStream&)>& wanted);

  /// Null at the end, or when a stop was requested. Times run on across a reset of the clock.
  PacketPtr read();

  /// Moves to a keyframe at or before a time of the video, as near as the container manages.
  [[nodiscard]] bool seek(std::int64_t video_ticks);

  [[nodiscard]] bool clock_was_reset() const { return !feed_ && resets_.any(); }
  /// What to throw when not one frame of the video decodes.
  [[nodiscard]] Error undecodable() const;
  /// Whether the data ended in the middle of something, or could not be parsed.
  [[nodiscard]] bool met_damage() const { return !feed_ && damaged_; }

 private:
  void open();
  void choose_video();
  AVRational find_frame_rate();
  PacketPtr read_from_container();

  /// Returns whether the input is of a kind that needs no probing.
  bool describe_without_probing();
  void start_feed();
  int read_packet(AVPacket& packet);
  int read_jpeg(AVPacket& packet);

  InputSettings settings_;
  std::string name_;
  std::atomic<bool> closing_ = false;
  StopRequested stop_;
  std::optional<Camera> camera_;
  std::optional<JpegSplitter> jpegs_;
  std::unique_ptr<DescriptorIo> pipe_;
  /// What is read, and what describes it. They are one, except while the feed's thread reads.
  std::shared_ptr<AVFormatContext> container_, format_;
  bool repeatable_ = false;
  int video_index_ = 0;
  AVRational frame_rate_{};
  std::int64_t origin_us_ = 0;
  std::deque<PacketPtr> read_ahead_;
  ClockResets resets_;
  bool damaged_ = false;
  std::unique_ptr<LiveFeed> feed_;
};

/// Refuses a frame that is empty or past kMaxSide.
void check_frame_size(int width, int height, const std::string& name);

}  // namespace lcdfx::media
