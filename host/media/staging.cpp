#include "media/staging.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "media/av.hpp"

namespace lcdfx::media {

namespace fs = std::filesystem;

fs::path behind_links(const fs::path& path) {
  std::error_code unresolved;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path), unresolved);
  return unresolved ? path : resolved;
}

void flush_to_disk(const fs::path& file, const fs::path& output) {
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  const int status = descriptor < 0 || fsync(descriptor) != 0 ? AVERROR(errno) : 0;
  close(descriptor);
  // Some network file systems have no way to flush a folder.
  if (status != AVERROR(EINVAL)) check(status, output.string());
}

StagingFolder::StagingFolder(const fs::path& output) {
  std::string pattern = (behind_links(output).parent_path() / kStagingPrefix).string() + "XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) check(AVERROR(errno), output.string());
  path_ = pattern;
}

StagingFolder::~StagingFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

bool publish(const fs::path& staged, const fs::path& output, bool replace) {
  const fs::path target = behind_links(output);
  std::error_code failure;
  if (const fs::file_status older = fs::status(target, failure); fs::exists(older)) {
    if (!replace) return false;
    // A power cut must not leave an empty file where an older output was.
    flush_to_disk(staged, output);
    fs::permissions(staged, older.permissions(), failure);
  }
  fs::rename(staged, target, failure);
  check(AVERROR(failure.value()), output.string());
  return true;
}

fs::path name_beside(const fs::path& output, const std::string& label, int attempt) {
  const std::string count = attempt > 1 ? fmt::format("-{}", attempt) : "";
  return fs::path(output).replace_extension(label + count + output.extension().string());
}

fs::path publish_or_set_beside(const fs::path& staged, const fs::path& output, bool replace,
                               const std::string& label) {
  fs::path name = output;
  for (int attempt = 1; !publish(staged, name, replace && attempt == 1); ++attempt)
    name = name_beside(output, label, attempt);
  return name;
}

}  // namespace lcdfx::media
