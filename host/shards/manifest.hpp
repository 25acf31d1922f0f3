#pragma once

#include "pipeline/segments.hpp"
#include "shards/fingerprint.hpp"

namespace lcdfx::shards {

/// Every release reads each version up to its own.
inline constexpr int kManifestVersion = 1;

struct PlannedSegment {
  pipeline::Segment cut;
  std::int64_t frames = 0;
  /// Counted from 1.
  int shard = 1;
};

/// All that decides which bits a job's segments hold.
struct Manifest {
  /// Random. Each segment file names the plan that it was made for.
  std::string id;
  std::string lcdfx_version;
  /// By option name.
  Dictionary settings;
  /// The files that are read, by the option that leads to them.
  std::map<std::string, std::vector<Fingerprint>> files;
  std::string encoder;
  Dictionary encoder_options;
  int encoder_threads = 1;
  /// As describe_stream gives it.
  Dictionary stream;
  int shards = 1;
  std::vector<PlannedSegment> segments;

  [[nodiscard]] std::int64_t frames() const {
    std::int64_t sum = 0;
    for (const PlannedSegment& segment : segments) sum += segment.frames;
    return sum;
  }
};

std::string manifest_text(const Manifest& manifest);

/// Throws Error, naming `path`, for a damaged manifest or one of a later version.
Manifest parse_manifest(const std::string& text, const std::string& path);

}  // namespace lcdfx::shards
