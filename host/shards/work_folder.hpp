#pragma once

#include "media/plain_file.hpp"
#include "media/staging.hpp"
#include "shards/manifest.hpp"

namespace lcdfx::shards {

/// The folder beside an output that holds its manifest and segments, locked for as long as this lives.
class WorkFolder {
 public:
  /// Shards share a folder. All else needs it alone.
  enum class Access { kShared, kAlone };

  /// Creates it if need be. Throws if it is in use, or holds files and is not lcdfx's.
  WorkFolder(const std::string& output_path, Access access, media::Notify notify);
  /// Removes a folder that has no manifest, but no file in it that lcdfx did not write.
  ~WorkFolder();
  WorkFolder(const WorkFolder&) = delete;
  WorkFolder& operator=(const WorkFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path segment_path(std::size_t number) const;
  /// Where this process keeps what is not finished.
  [[nodiscard]] const std::filesystem::path& staging_path() const { return staging_.value().path(); }

  void write_manifest(const Manifest& manifest) const;

  /// The output is safe: from now on the folder is only waste.
  void retire() const;

 private:
  void lock();
  void remove_own_files(bool segments_too) const;

  std::filesystem::path path_;
  Access access_;
  media::Notify notify_;
  media::FilePtr lock_;
  std::optional<media::StagingFolder> staging_;
};

/// Nothing if the output has no work folder, or no plan in it yet. Needs no lock.
std::optional<Manifest> read_manifest(const std::string& output_path);

}  // namespace lcdfx::shards
