#pragma once

#include <filesystem>

// Output is written under a temporary name, and takes its own only when it is finished.
namespace lcdfx::media {

inline constexpr const char* kStagingPrefix = ".lcdfx-";

/// The absolute path of the file that writing to this one would change.
std::filesystem::path behind_links(const std::filesystem::path& path);

/// Returns when a file, or the names in a folder, would survive a power cut. An error names `output`.
void flush_to_disk(const std::filesystem::path& file, const std::filesystem::path& output);

/// A temporary folder beside an output. It goes, with whatever is still in it, when this does.
class StagingFolder {
 public:
  explicit StagingFolder(const std::filesystem::path& output);
  ~StagingFolder();
  StagingFolder(const StagingFolder&) = delete;
  StagingFolder& operator=(const StagingFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// Moves a finished file to its name, or to the file that a link of that name leads to. Returns false,
/// and moves nothing, if the name is taken and `replace` is not set.
bool publish(const std::filesystem::path& staged, const std::filesystem::path& output, bool replace);

/// "out.partial.mp4", then "out.partial-2.mp4" and so on.
std::filesystem::path name_beside(const std::filesystem::path& output, const std::string& label, int attempt);

/// Publishes under the output's name where that is allowed, and else beside it. Returns the name taken.
std::filesystem::path publish_or_set_beside(const std::filesystem::path& staged,
                                            const std::filesystem::path& output, bool replace,
                                            const std::string& label);

}  // namespace lcdfx::media
