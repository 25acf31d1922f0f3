#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>

#include "media/av.hpp"

namespace lcdfx::media {

struct CloseFile {
  void operator()(std::FILE* file) const { std::ignore = std::fclose(file); }
};

using FilePtr = std::unique_ptr<std::FILE, CloseFile>;

/// Throws errno's cause, for a call that did not succeed.
inline void check_call(bool succeeded, const std::filesystem::path& subject) {
  if (!succeeded) check(AVERROR(errno != 0 ? errno : EIO), subject.string());
}

/// A file that has its name only once all of it is on the disk.
class DurableFile {
 public:
  /// Until then it is in `staging`, a folder of this process's own on the same file system.
  DurableFile(std::filesystem::path path, const std::filesystem::path& staging)
      : path_(std::move(path)),
        staged_(staging / path_.filename()),
        file_(std::fopen(staged_.c_str(), "wbe")) {
    check_call(file_ != nullptr, path_);
  }

  void write(const void* bytes, std::size_t size) {
    check_call(size == 0 || std::fwrite(bytes, size, 1, file_.get()) == 1, path_);
  }

  /// Replaces any file of that name.
  void commit();

 private:
  std::filesystem::path path_, staged_;
  FilePtr file_;
};

/// Makes or replaces a file, or the one that a link leads to, so that it appears whole or not at all.
void save_whole(const std::filesystem::path& path, const void* bytes, std::size_t size);

}  // namespace lcdfx::media
