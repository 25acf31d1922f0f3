#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace lcdfx {
#pragma GCC visibility push(default)

/// Such as "0.1.0".
std::string version();

/// A path as it may stand in a message: a URL loses its password and stream key.
std::string printable_name(const std::string& path);

struct GpuInfo {
  int number = 0;
  std::string name;
  /// Such as "9.0".
  std::string compute_capability;
  std::int64_t memory_bytes = 0;
};

struct CodecInfo {
  std::string name;
  /// Why it does not open here. Empty when it does.
  std::string problem;
};

struct SystemInfo {
  std::string ffmpeg_version;
  int cores = 0;
  /// Such as "AVX2".
  std::string vector_level;
  std::vector<GpuInfo> gpus;
  /// Why there are no GPUs.
  std::string gpu_problem;
  /// What the first GPU decodes. All else is decoded in software.
  std::vector<CodecInfo> gpu_decoders;
  std::vector<CodecInfo> encoders;
};

/// Finds out what works on this machine by opening it, which takes a second or two.
SystemInfo inspect_system();

/// FFmpeg has one log for the whole process, and lcdfx silences it when first used. This receives its
/// warnings and errors instead, from any thread.
void set_ffmpeg_log_handler(std::function<void(const std::string&)> handler);

#pragma GCC visibility pop
}  // namespace lcdfx
