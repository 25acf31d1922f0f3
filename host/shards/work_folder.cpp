#include "shards/work_folder.hpp"

#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

#include "lcdfx/shards.hpp"

namespace lcdfx {

namespace fs = std::filesystem;

std::string work_folder_of(const std::string& output_path) {
  // The finished output is moved out of the folder, so both must be on one file system.
  std::error_code missing;
  const bool linked = fs::is_symlink(output_path, missing);
  return (linked ? media::behind_links(output_path).string() : output_path) + ".lcdfx";
}

namespace shards {
namespace {

constexpr const char* kManifestName = "manifest.json";
/// Made first and removed last, so it also marks the folder as lcdfx's.
constexpr const char* kLockName = "lcdfx.lock";
constexpr const char* kSegmentExtension = ".lcdfx-segment";

bool is_own_or_empty(const fs::path& folder) {
  if (!fs::is_directory(fs::symlink_status(folder))) return false;
  return fs::is_empty(folder) || fs::is_regular_file(fs::symlink_status(folder / kLockName));
}

}  // namespace

WorkFolder::WorkFolder(const std::string& output_path, Access access, media::Notify notify)
    : path_(work_folder_of(output_path)), access_(access), notify_(std::move(notify)) {
  media::check_call(mkdir(path_.c_str(), ACCESSPERMS) == 0 || errno == EEXIST, path_);
  if (!is_own_or_empty(path_)) {
    throw Error::usage(path_.string() +
                       ": is not a work folder of lcdfx's; move it away, or name another output");
  }
  lock();
  if (access == Access::kAlone) remove_own_files(!fs::exists(path_ / kManifestName));
  staging_.emplace(path_ / kLockName);
}

WorkFolder::~WorkFolder() {
  staging_.reset();
  std::error_code unknown;
  if (access_ == Access::kShared || fs::exists(path_ / kManifestName, unknown) || unknown) return;
  remove_own_files(true);
  fs::remove(path_ / kLockName, unknown);
  lock_.reset();  // NFS keeps a file that is still open, under another name.
  if (rmdir(path_.c_str()) != 0) {
    notify_(Severity::kWarning,
            fmt::format("{}: left in place: {}", path_.string(), media::describe(AVERROR(errno))));
  }
}

void WorkFolder::lock() {
  const fs::path file = path_ / kLockName;
  lock_.reset(std::fopen(file.c_str(), "a+e"));  // NFS locks only what is open for both.
  media::check_call(lock_ != nullptr, file);
  const int descriptor = fileno(lock_.get());
  const int refusal =
      flock(descriptor, (access_ == Access::kAlone ? LOCK_EX : LOCK_SH) | LOCK_NB) == 0 ? 0 : errno;
  struct stat status {};
  // Without a name, it is the lock of a run that was just then removing the folder.
  if (refusal == EWOULDBLOCK || (fstat(descriptor, &status) == 0 && status.st_nlink == 0))
    throw Error(path_.string() + ": in use by another lcdfx; wait for it to end, or name another output");
  // Clusters often mount their file systems without locks.
  if (refusal != 0) {
    notify_(Severity::kWarning,
            path_.string() + ": its file system has no locks, so a second run would go unnoticed");
  }
}

void WorkFolder::remove_own_files(bool segments_too) const {
  std::error_code failure;
  for (fs::directory_iterator entry(path_, failure), end; entry != end; entry.increment(failure)) {
    const fs::path& file = entry->path();
    if (file.filename().string().starts_with(media::kStagingPrefix)) fs::remove_all(file, failure);
    if (segments_too && file.extension() == kSegmentExtension) fs::remove(file, failure);
  }
}

fs::path WorkFolder::segment_path(std::size_t number) const {
  return path_ / fmt::format("{:06}{}", number, kSegmentExtension);
}

void WorkFolder::write_manifest(const Manifest& manifest) const {
  const std::string text = manifest_text(manifest);
  media::DurableFile file(path_ / kManifestName, staging_path());
  file.write(text.data(), text.size());
  file.commit();
  media::flush_to_disk(path_, path_);
}

void WorkFolder::retire() const { fs::remove(path_ / kManifestName); }

std::optional<Manifest> read_manifest(const std::string& output_path) {
  const fs::path path = fs::path(work_folder_of(output_path)) / kManifestName;
  const std::ifstream file(path, std::ios::binary);
  if (!file && (errno == ENOENT || errno == ENOTDIR)) return std::nullopt;
  media::check_call(file.is_open(), path);
  std::ostringstream text;
  text << file.rdbuf();
  return parse_manifest(text.str(), path);
}

}  // namespace shards
}  // namespace lcdfx
