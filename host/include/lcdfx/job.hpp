#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "lcdfx/error.hpp"
#include "lcdfx/look.hpp"

namespace lcdfx {
#pragma GCC visibility push(default)

/// FFmpeg's own options for a demuxer or an encoder.
using Dictionary = std::map<std::string, std::string>;

enum class BackendChoice { kAuto, kCuda, kCpu };
enum class Quality { kDraft, kNormal, kHigh, kLossless };
enum class DepthKind { kDistance, kInverse, kZBuffer, kReversedZ };
/// How a depth model takes its RGB: normalised by ImageNet's mean and deviation, or in a plain range.
enum class ModelInput { kImageNet, kZeroToOne, kZeroTo255 };

struct InputSettings {
  /// A file, a pattern of numbered pictures, a camera, a stream URL, or "-" for standard input.
  std::string path;
  /// FFmpeg's name for the container. Empty: found from the content.
  std::string format;
  Dictionary options;
  /// Which video track to filter, counted from 0. Unset: the first real one.
  std::optional<int> video_track;
  /// Seconds as a player shows them.
  double start = 0;
  std::optional<double> duration;
  /// The source will not wait: drop the oldest frames when the machine falls behind. Cameras and live
  /// protocols are real time without this. A file is then read at its own speed.
  bool realtime = false;
  /// Unset: the best that the camera offers.
  std::optional<Size> camera_size;
  std::optional<double> camera_rate;

  bool operator==(const InputSettings&) const = default;
};

struct DepthSettings {
  /// Where distances come from; docs/depth.md lists the forms. Empty: nowhere.
  std::string source;
  /// Unset: as the form usually has it.
  std::optional<DepthKind> kind;
  /// Metres per stored unit. Unset: millimetres for 16-bit maps, metres for floats.
  std::optional<double> unit_metres;
  /// An ONNX model for the source "auto". Empty: the default model.
  std::string model;
  /// Unset: found by trial.
  std::optional<ModelInput> model_input;

  bool operator==(const DepthSettings&) const = default;
};

struct OutputSettings {
  /// A file, a pattern of numbered pictures, a device, a stream URL, or "-" for standard output.
  std::string path;
  /// FFmpeg's name for the container; "null" discards the frames. Empty: by the path's extension.
  std::string format;
  /// An FFmpeg encoder, or h264, hevc, av1, vp9 or prores for the best one that opens.
  std::string codec;
  Quality quality = Quality::kNormal;
  /// Replaces lcdfx's own tuning.
  Dictionary encoder_options;
  std::string pixel_format;
  bool audio = true;
  bool overwrite = false;

  bool operator==(const OutputSettings&) const = default;
};

/// One input, filtered into one output.
struct Job {
  InputSettings input;
  DepthSettings depth;
  Look look;
  OutputSettings output;
  BackendChoice backend = BackendChoice::kAuto;
  /// CUDA device numbers. Empty: the first.
  std::vector<int> gpus;
  /// How many segments are rendered at once. Unset: as many as pay.
  std::optional<int> jobs;

  bool operator==(const Job&) const = default;
};

/// What really runs, known once the first frame is decoded and the encoder is open.
struct Setup {
  Size size;
  double frames_per_second = 0;
  std::string decoder;
  std::string backend;
  std::string encoder;
  /// How the depth was read. Empty without depth.
  std::string depth;
  int jobs = 1;
};

/// How a real-time job is keeping up.
struct LiveProgress {
  /// These two follow about the last twenty frames.
  double frames_per_second = 0;
  double delay_ms = 0;
  std::int64_t dropped = 0;
};

struct Progress {
  std::int64_t frames = 0;
  double elapsed_seconds = 0;
  /// From 0 to 1. Unset when the input's length is unknown.
  std::optional<double> fraction;
  /// The part of that which an earlier run did. `frames` leaves it out.
  double resumed_fraction = 0;
  std::optional<LiveProgress> live;
};

/// The time that each stage spent working rather than waiting for another, summed over the jobs.
struct StageSeconds {
  double decode = 0;
  double depth = 0;
  double render = 0;
  double encode = 0;
  double write = 0;
};

struct Percentiles {
  double median_ms = 0;
  double p99_ms = 0;
  double max_ms = 0;
};

/// How a real-time job kept up.
struct LiveReport {
  /// From the moment that a frame has been read until it has been written.
  Percentiles delay;
  std::int64_t dropped = 0;
};

struct Report {
  Setup setup;
  /// Where the result is. A cancelled job leaves an older output alone and writes beside it. Empty when
  /// nothing was written.
  std::string output;
  bool cancelled = false;
  std::int64_t frames = 0;
  std::int64_t output_bytes = 0;
  double elapsed_seconds = 0;
  StageSeconds stages;
  /// The stage that the others waited for.
  std::string bottleneck;
  /// The time between one finished frame and the next.
  Percentiles frame_time;
  std::optional<LiveReport> live;
  std::int64_t peak_host_bytes = 0;
  std::int64_t peak_gpu_bytes = 0;
};

struct Download {
  std::string name;
  std::int64_t bytes = 0;
  std::int64_t total_bytes = 0;
};

enum class Severity { kNote, kWarning };

/// A finished frame for a screen, and the values that the look left to lcdfx.
struct ShownFrame {
  /// BGRA in host memory, and never HDR. Valid only during the call.
  Frame picture;
  /// A pixel's width over its height.
  double pixel_aspect = 1;
  Size cell;
  double near = 0;
  double far = 0;
  /// Unset when a depth map gives the distances.
  std::optional<double> viewer_metres;
};

/// Any of these may be empty. They are called from lcdfx's threads, one call at a time.
struct Observer {
  std::function<void(const Setup&)> on_start;
  /// About ten times a second, and after the last frame.
  std::function<void(const Progress&)> on_progress;
  std::function<void(Severity, const std::string&)> on_message;
  /// Names the temporary file or folder, for a caller that may have to exit without waiting.
  std::function<void(const std::string&)> on_temporary_path;
  /// Each frame, before it is written. Setting this plays a file at its own speed, as one job.
  std::function<void(const ShownFrame&)> on_frame;
  /// While the default depth model is fetched, which happens once, before `on_start`.
  std::function<void(const Download&)> on_download;
};

/// Steers a running job from any thread.
class Control {
 public:
  /// Stops reading and finishes a playable output of what was done. Safe in a signal handler.
  void cancel() { cancelled_ = true; }
  [[nodiscard]] bool cancelled() const { return cancelled_; }

  // These steer a job that is real time or has `Observer::on_frame`. Other jobs ignore them.

  /// Applies from the next frame on. Throws a usage Error for a look that is not valid.
  void set_look(Look look);
  /// For the job: the look that was set since it last asked.
  std::optional<Look> take_new_look();

  /// A file waits, and a real-time job repeats its picture. Either still shows a new look.
  void pause(bool paused) { paused_ = paused; }
  [[nodiscard]] bool paused() const { return paused_; }

 private:
  std::atomic<bool> cancelled_ = false;
  std::atomic<bool> paused_ = false;
  std::mutex mutex_;
  std::optional<Look> new_look_;
};

/// Runs the job to its end. Throws Error, and then leaves no output behind and an older one as it was.
/// Only when a live input breaks off is the recording finished first; the Error says where it is.
Report run(const Job& job, const Observer& observer, Control& control);
Report run(const Job& job, const Observer& observer = {});

#pragma GCC visibility pop
}  // namespace lcdfx
