#pragma once

#include <condition_variable>
#include <map>
#include <mutex>

#include "media/output.hpp"
#include "pipeline/segments.hpp"

namespace lcdfx::pipeline {

/// Joins segments into one output as they are made. The earliest unfinished one goes straight through,
/// and the later ones wait in memory, up to a limit that makes their jobs wait too.
class OrderedWriter final : public SegmentSink {
 public:
  OrderedWriter(media::Output& output, std::int64_t most_waiting_bytes)
      : output_(output), most_waiting_bytes_(most_waiting_bytes) {}

  void write(std::size_t segment, media::PacketPtr packet) override;
  void end(std::size_t segment, bool whole) override;
  void abandon() override;

  /// Once the jobs have ended.
  [[nodiscard]] std::size_t whole_segments() const { return current_; }
  [[nodiscard]] std::int64_t frames_written() const { return frames_written_; }

 private:
  struct Waiting {
    std::vector<media::PacketPtr> packets;
    /// Set when the segment has ended.
    std::optional<bool> whole;
  };

  void pass_on(media::PacketPtr packet);

  media::Output& output_;
  std::int64_t most_waiting_bytes_;
  std::mutex mutex_;
  std::condition_variable moved_on_;
  std::size_t current_ = 0;
  std::map<std::size_t, Waiting> waiting_;
  std::int64_t waiting_bytes_ = 0;
  std::int64_t frames_written_ = 0;
  /// After a gap, nothing more can be used.
  bool closed_ = false;
};

}  // namespace lcdfx::pipeline
