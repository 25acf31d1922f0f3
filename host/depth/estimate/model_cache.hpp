#pragma once

#include <filesystem>

#include "depth/depth.hpp"

namespace lcdfx::depth {

/// One version of a file on Hugging Face.
struct HubFile {
  /// What it is called in the cache.
  std::string name;
  /// Below the hub's address.
  std::string url_path;
  std::int64_t bytes = 0;
  std::string sha256;
};

/// Depth Anything V2 Small (Apache-2.0).
HubFile default_model();

/// The file's place in the user's cache. If it is not there it is downloaded, and takes that name only once
/// it is whole and has the right checksum. HF_ENDPOINT names a mirror.
std::filesystem::path cached(const HubFile& file, const DownloadProgress& progress,
                             const media::StopRequested& stop);

}  // namespace lcdfx::depth
