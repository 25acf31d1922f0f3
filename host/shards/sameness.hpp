#pragma once

#include "depth/depth.hpp"
#include "shards/manifest.hpp"

// Whether a job is still the one that a manifest records.
namespace lcdfx::shards {

/// By the option that leads to them.
using FileLists = std::map<std::string, std::vector<std::string>>;

FileLists input_files(const Job& job);
/// `depth` is null without depth.
FileLists all_files(const Job& job, const depth::Source* depth);

/// With absolute paths, and without the output's or any that only say how this machine should work.
Dictionary recorded_settings(const Job& job);

/// Options that came after the manifest was written keep their defaults.
Job recorded_job(const Manifest& manifest);

/// Throws a usage Error that names each setting that would change the result.
void check_same_settings(const Job& job, const Manifest& manifest);

/// Throws a usage Error that names a file with other content. Otherwise the manifest learns where they are
/// now.
void check_same_files(const Job& job, const FileLists& files, Manifest& manifest,
                      const media::StopRequested& stop);

}  // namespace lcdfx::shards
