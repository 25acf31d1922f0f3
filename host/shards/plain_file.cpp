#include "shards/plain_file.hpp"

#include <unistd.h>

namespace lcdfx::shards {

void DurableFile::commit() {
  check_call(std::fflush(file_.get()) == 0 && fsync(fileno(file_.get())) == 0, path_);
  check_call(std::fclose(file_.release()) == 0, path_);
  check_call(std::rename(staged_.c_str(), path_.c_str()) == 0, path_);
}

}  // namespace lcdfx::shards
