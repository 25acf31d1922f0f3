#pragma once

#include <future>

#include "pipeline/bounded_queue.hpp"
#include "pipeline/production.hpp"
#include "shards/work_folder.hpp"

namespace lcdfx::shards {

/// Copies segment files into the output. That grows inside the work folder, so a crash leaves nothing
/// elsewhere.
class Joiner {
 public:
  /// `request` lacks the description of the video, which is the manifest's.
  Joiner(media::OutputRequest request, const WorkFolder& folder, const Manifest& manifest);

  /// The segment to be copied next.
  [[nodiscard]] std::size_t next() const { return next_; }
  [[nodiscard]] std::int64_t frames() const { return frames_; }

  /// Throws DamagedSegment.
  void copy_next();

  /// Once all are copied: gives the output its name, and retires the folder.
  media::Output::Result finish();

 private:
  OutputSettings settings_;
  const WorkFolder& folder_;
  std::unique_ptr<media::Output> output_;
  std::size_t next_ = 0;
  std::int64_t frames_ = 0;
};

/// Joins on a thread of its own while later segments are still being rendered, so little is left for the end.
class TrailingJoin {
 public:
  TrailingJoin(Joiner& joiner, std::size_t segments, media::StopRequested stop);
  ~TrailingJoin() { offered_.close(); }
  TrailingJoin(const TrailingJoin&) = delete;
  TrailingJoin& operator=(const TrailingJoin&) = delete;

  /// A segment's file is there. In any order, from any thread. Throws if joining has failed.
  void offer(std::size_t number);

  /// Until all that can be joined is, or a stop is requested.
  void wait();

 private:
  pipeline::BoundedQueue<std::size_t> offered_;
  std::shared_future<void> thread_;
};

}  // namespace lcdfx::shards
