#include "media/plain_file.hpp"

#include <unistd.h>

#include "media/staging.hpp"

namespace lcdfx::media {

void DurableFile::commit() {
  check_call(std::fflush(file_.get()) == 0 && fsync(fileno(file_.get())) == 0, path_);
  check_call(std::fclose(file_.release()) == 0, path_);
  check_call(std::rename(staged_.c_str(), path_.c_str()) == 0, path_);
}

void save_whole(const std::filesystem::path& path, const void* bytes, std::size_t size) {
  const StagingFolder staging(path);
  DurableFile file(behind_links(path), staging.path());
  file.write(bytes, size);
  file.commit();
}

}  // namespace lcdfx::media
