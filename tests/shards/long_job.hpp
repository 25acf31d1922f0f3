#pragma once

#include <gmock/gmock.h>

#include "lcdfx/shards.hpp"
#include "support/failure.hpp"
#include "support/process.hpp"

namespace lcdfx::test {

/// A small clip with sound that makes several segments, and a job to filter it.
class LongJob : public testing::Test {
 protected:
  static constexpr int kFrames = 300;

  LongJob();

  /// The input's file, made once for all tests.
  static const std::string& clip_bytes();

  /// Each decoded frame's hash and time, and the same for the sound.
  static std::string contents_of(const std::string& path) {
    return ffmpeg({"-i", path, "-f", "framemd5", "-"});
  }

  Report resume() { return run_resumable(job, observer, control); }
  Report plan(int shards) { return plan_shards(job, shards, observer, control); }
  /// A plan names no back end, and frames from two of them may differ by a code value.
  Report shard(int number) {
    Job planned = planned_job(job.output.path);
    planned.backend = job.backend;
    return render_shard(planned, number, observer, control);
  }
  Report join() { return join_shards(planned_job(job.output.path), observer, control); }

  /// What a --resume run of the job gives when nothing happens to it.
  std::string unbroken_contents();

  [[nodiscard]] std::filesystem::path folder() const { return work_folder_of(job.output.path); }
  /// In order.
  [[nodiscard]] std::vector<std::string> segment_files() const;
  /// Runs the job with --resume. The options say what `job` does at first.
  [[nodiscard]] Arguments command() const;

  Scratch scratch;
  Job job;
  std::vector<std::string> messages;
  Observer observer;
  Control control;
};

/// Changes one byte and nothing else.
void flip_byte(const std::string& path, std::uintmax_t offset);

}  // namespace lcdfx::test
