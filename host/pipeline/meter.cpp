#include "pipeline/meter.hpp"

#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <fstream>

namespace lcdfx::pipeline {
namespace {

/// Each of a job's three threads runs one group of stages, and the busiest holds the others up.
const char* busiest_stage(const StageSeconds& stages) {
  const double shading = stages.depth + stages.render;
  const double finishing = stages.encode + stages.write;
  if (stages.decode >= std::max(shading, finishing)) return "decode";
  if (shading >= finishing) return stages.depth > stages.render ? "depth" : "render";
  return stages.write > stages.encode ? "write" : "encode";
}

/// An average of about the last twenty values.
void follow_recent(double& average, double value) {
  average = average == 0 ? value : std::lerp(average, value, 0.05);
}

}  // namespace

void TimeHistogram::add(double seconds) {
  const double ms = std::max(seconds * 1000, kShortestMs);
  const auto bucket = static_cast<std::size_t>(std::log2(ms / kShortestMs) * kBucketsPerDoubling);
  ++buckets_[std::min(bucket, buckets_.size() - 1)];
  ++count_;
  longest_ms_ = std::max(longest_ms_, ms);
}

Percentiles TimeHistogram::percentiles() const {
  const auto at = [&](double share) {
    double left = share * static_cast<double>(count_);
    int bucket = 0;
    while ((left -= static_cast<double>(buckets_[bucket])) > 0) ++bucket;
    return std::min(longest_ms_, kShortestMs * std::exp2((bucket + 0.5) / kBucketsPerDoubling));
  };
  return {at(0.5), at(0.99), longest_ms_};
}

void Meter::add(double StageSeconds::*stage, double seconds) {
  const std::lock_guard lock(mutex_);
  stages_.*stage += seconds;
}

void Meter::count_frame(double video_seconds) {
  const std::lock_guard lock(mutex_);
  if (frames_++ > 0) {
    frame_times_.add(seconds_since(last_frame_));
    follow_recent(recent_frame_seconds_, seconds_since(last_frame_));
  }
  last_frame_ = Clock::now();
  video_seconds_ += video_seconds;
}

void Meter::note_dropped(std::int64_t frames) {
  const std::lock_guard lock(mutex_);
  dropped_ = frames;
}

void Meter::note_delay(double seconds) {
  const std::lock_guard lock(mutex_);
  delays_.add(seconds);
  follow_recent(recent_delay_seconds_, seconds);
}

void Meter::note_gpu_bytes(std::int64_t bytes) {
  const std::lock_guard lock(mutex_);
  peak_gpu_bytes_ = std::max(peak_gpu_bytes_, bytes);
}

void Meter::resume(Backlog backlog) {
  const std::lock_guard lock(mutex_);
  backlog_ = backlog;
}

Progress Meter::progress(double total_video_seconds) const {
  const std::lock_guard lock(mutex_);
  Progress progress{.frames = frames_, .elapsed_seconds = seconds_since(start_)};
  if (total_video_seconds > 0) progress.fraction = std::min(1.0, video_seconds_ / total_video_seconds);
  if (const auto all = static_cast<double>(backlog_.all_frames); all > 0) {
    progress.resumed_fraction = static_cast<double>(backlog_.done_frames) / all;
    progress.fraction = std::min(1.0, progress.resumed_fraction + static_cast<double>(frames_) / all);
  }
  if (dropped_) {
    // A source that has stalled must not go on showing its old rate.
    const double period = std::max(recent_frame_seconds_, seconds_since(last_frame_) / 4);
    progress.live = {frames_ > 1 ? 1 / period : 0, recent_delay_seconds_ * 1000, *dropped_};
  }
  return progress;
}

Report Meter::report() const {
  const std::lock_guard lock(mutex_);
  return {.frames = frames_,
          .elapsed_seconds = seconds_since(start_),
          .stages = stages_,
          .bottleneck = busiest_stage(stages_),
          .frame_time = frame_times_.percentiles(),
          .live = dropped_ ? std::optional(LiveReport{delays_.percentiles(), *dropped_}) : std::nullopt,
          .peak_host_bytes = peak_host_bytes(),
          .peak_gpu_bytes = peak_gpu_bytes_};
}

std::int64_t peak_host_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return std::int64_t{usage.ru_maxrss} * 1024;
}

void forget_peak_host_bytes() {
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << 5;
}

}  // namespace lcdfx::pipeline
