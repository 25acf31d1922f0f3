#pragma once

#include <atomic>
#include <thread>
#include <vector>

#include "media/av.hpp"
#include "media/live_queue.hpp"

namespace lcdfx::media {

/// Whether the input goes on without waiting for its reader: a camera, a screen, a live protocol, or
/// whatever is said to be real time.
bool is_live(const InputSettings& input);

/// Reads a live input on a thread of its own, so that nothing piles up in a pipe, a socket or a driver,
/// where its age would be unknown and it could not be dropped.
class LiveFeed {
 public:
  using Clock = std::chrono::steady_clock;

  /// `read` gives the next packet of any stream, or null at the end. It must return soon after `give_up`.
  LiveFeed(const AVStream& video, std::function<PacketPtr()> read, std::function<void()> give_up);
  ~LiveFeed();

  /// The next packet of the video that is worth decoding, or null at the end. Each can be decoded: when the
  /// caller is behind, the feed leaps to a keyframe.
  PacketPtr next();

  /// When that packet had come in.
  [[nodiscard]] Clock::time_point arrival() const { return arrival_; }
  [[nodiscard]] bool has_backlog() const { return !video_.empty(); }
  [[nodiscard]] std::int64_t dropped() const { return video_.dropped() + orphans_; }

  /// The other streams' packets since the last call. From any thread.
  std::deque<PacketPtr> take_others();

  /// Why the input broke off. Empty unless it did. To the decoder that is an ordinary end.
  [[nodiscard]] std::string failure() const;

 private:
  struct Arrival {
    PacketPtr packet;
    Clock::time_point time;
    std::int64_t number = 0;
  };

  void pump(const std::function<PacketPtr()>& read, int video_index, bool only_keyframes);

  std::function<void()> give_up_;
  LiveQueue<Arrival> video_;
  Clock::time_point arrival_;
  std::int64_t next_number_ = 0;
  /// The time of the keyframe that was last leapt to, while frames shown before it may still follow.
  std::int64_t leap_ticks_ = AV_NOPTS_VALUE;
  std::atomic<std::int64_t> orphans_ = 0;
  mutable std::mutex mutex_;
  std::deque<PacketPtr> others_;
  std::string failure_;
  std::thread thread_;
};

/// A copy of what an open input says about itself. Reading changes the original.
std::shared_ptr<AVFormatContext> snapshot_of(const AVFormatContext& input);

}  // namespace lcdfx::media
