#pragma once

#include "media/av.hpp"

namespace lcdfx::shards {

/// What a file holds, wherever it is copied to.
struct Fingerprint {
  std::string path;
  std::int64_t bytes = 0;
  /// Of blocks spread over the file: quick at any size, but blind to an edit between them.
  std::string sample_hash;
  std::string whole_hash;
  /// While this stays the same, `whole_hash` is not worked out again.
  std::int64_t modified_ns = 0;
};

/// Reads the whole file. Throws Error when that fails or a stop is requested.
Fingerprint take_fingerprint(const std::string& path, const media::StopRequested& stop);

/// The file's own fingerprint if it holds what `known` did, and else nothing.
std::optional<Fingerprint> match_fingerprint(const std::string& path, const Fingerprint& known,
                                             const media::StopRequested& stop);

}  // namespace lcdfx::shards
