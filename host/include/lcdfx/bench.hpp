#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "lcdfx/job.hpp"

namespace lcdfx {
#pragma GCC visibility push(default)

struct BenchSettings {
  /// The look, the depth, the encoder and where to run. Nothing is written. With no input, frames are made
  /// up.
  Job job;
  /// Of the made-up frames.
  std::vector<Size> sizes{{1280, 720}, {1920, 1080}, {3840, 2160}, {7680, 4320}};
  /// Repeats the whole job, at each size, for this long.
  std::optional<double> soak_seconds;
  /// How long each of the other measurements lasts.
  double stage_seconds = 0.5;
  /// Skips all but the kernels and the copy. The frames then have the job's pixel format, or NV12.
  bool kernels_only = false;
};

/// Each stage by itself, with as many of it at once as the whole job has.
struct StageRates {
  /// The kernels, with each frame coming from the host and going back. Unset on the CPU.
  std::optional<double> with_transfers_fps;
  double decode_fps = 0;
  double encode_fps = 0;
  /// The slowest of these and the kernels: "decode", "kernels", "transfers" or "encode".
  std::string bottleneck;
  Report whole_job;
};

struct BenchResult {
  Size size;
  std::string backend;
  /// For one frame with depth that is already in the processor's memory, and for a plain copy of it.
  double kernels_ms = 0;
  double copy_ms = 0;
  std::optional<StageRates> stages;
};

/// Measures each size in turn, and resets the process's record of its peak memory before each whole job.
/// A cancelled one is not reported, unless it got as far as the whole job.
void bench(const BenchSettings& settings, const std::function<void(const BenchResult&)>& on_result,
           const Observer& observer, Control& control);

#pragma GCC visibility pop
}  // namespace lcdfx
