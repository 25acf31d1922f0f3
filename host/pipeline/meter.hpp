#pragma once

#include <array>
#include <chrono>
#include <mutex>

#include "lcdfx/job.hpp"

namespace lcdfx::pipeline {

using Clock = std::chrono::steady_clock;

inline double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// Percentiles of any number of times in fixed memory, to within about 2%.
class TimeHistogram {
 public:
  void add(double seconds);
  [[nodiscard]] Percentiles percentiles() const;

 private:
  static constexpr int kBucketsPerDoubling = 16;
  static constexpr double kShortestMs = 0.001;

  std::array<std::int64_t, 28 * kBucketsPerDoubling> buckets_{};
  std::int64_t count_ = 0;
  double longest_ms_ = 0;
};

/// The frames of a job that does only a part of the video, or goes on where an earlier run stopped.
struct Backlog {
  std::int64_t all_frames = 0;
  std::int64_t done_frames = 0;
};

/// Counts what a job's threads have done. Any thread may call it.
class Meter {
 public:
  /// Adds the time that it lives to one stage.
  class Timer {
   public:
    Timer(Meter& meter, double StageSeconds::*stage) : meter_(meter), stage_(stage) {}
    ~Timer() { meter_.add(stage_, seconds_since(start_)); }

   private:
    Meter& meter_;
    double StageSeconds::*stage_;
    Clock::time_point start_ = Clock::now();
  };

  void add(double StageSeconds::*stage, double seconds);
  void count_frame(double video_seconds);
  /// Only a real-time job calls these two. `frames` is the count so far.
  void note_dropped(std::int64_t frames);
  void note_delay(double seconds);
  void note_gpu_bytes(std::int64_t bytes);
  /// From now on, progress is measured against this.
  void resume(Backlog backlog);

  /// `total_video_seconds` is 0 when the length is unknown.
  [[nodiscard]] Progress progress(double total_video_seconds) const;

  /// All but the setup and the output.
  [[nodiscard]] Report report() const;

 private:
  Clock::time_point start_ = Clock::now();
  mutable std::mutex mutex_;
  StageSeconds stages_;
  std::int64_t frames_ = 0;
  double video_seconds_ = 0;
  Backlog backlog_;
  Clock::time_point last_frame_;
  TimeHistogram frame_times_, delays_;
  std::optional<std::int64_t> dropped_;
  double recent_frame_seconds_ = 0;
  double recent_delay_seconds_ = 0;
  std::int64_t peak_gpu_bytes_ = 0;
};

/// Of the whole process.
std::int64_t peak_host_bytes();
/// Starts that peak afresh, from what is in use now.
void forget_peak_host_bytes();

}  // namespace lcdfx::pipeline
