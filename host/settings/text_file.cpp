#include "lcdfx/text_file.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <filesystem>
#include <fstream>

#include "lcdfx/error.hpp"

namespace lcdfx {
namespace {

namespace fs = std::filesystem;

/// /dev/stdout and its like may lead to a regular file, which the shell has already opened for us.
bool is_stream(const std::string& path) {
  std::error_code missing;
  return fs::is_other(fs::status(path, missing)) || path.starts_with("/dev/std") ||
         path.starts_with("/dev/fd/");
}

bool starts_as_text(const std::string& path) {
  std::array<char, 4096> start{};
  std::ifstream file(path, std::ios::binary);
  file.read(start.data(), start.size());
  return std::string_view(start.data(), file.gcount()).find('\0') == std::string_view::npos;
}

/// Through any links, so that they stay links.
fs::path real_place(const std::string& path) {
  std::error_code failure;
  fs::path place = fs::weakly_canonical(fs::path(".") / path, failure);
  if (failure) throw Error::usage(fmt::format("{}: {}", path, failure.message()));
  return place;
}

/// False with errno set.
bool write_and_close(std::FILE* file, std::string_view text) {
  if (file == nullptr) return false;
  const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size() &&
                       std::fflush(file) == 0 && (fsync(fileno(file)) == 0 || errno == EINVAL);
  return std::fclose(file) == 0 && written;
}

Error write_failure(const std::string& path, int cause) {
  return Error(fmt::format("{}: cannot be written: {}", path, std::generic_category().message(cause)),
               cause == EPIPE ? Error::Kind::kOutputClosed : Error::Kind::kFailed);
}

}  // namespace

void check_text_file(const std::string& path, bool overwrite) {
  if (is_stream(path)) return;
  const auto refuse = [&](std::string_view why) { throw Error::usage(fmt::format("{}: {}", path, why)); };
  const fs::path place = real_place(path);
  std::error_code missing;
  if (!place.has_filename() || fs::is_directory(place, missing)) refuse("is a folder; name a file");
  if (!fs::is_directory(place.parent_path(), missing)) refuse("its folder does not exist");
  if (access(place.parent_path().c_str(), W_OK) != 0) refuse("its folder cannot be written to");
  if (!fs::exists(place, missing)) return;
  if (!starts_as_text(path)) refuse("exists and is not a text file; choose another name");
  if (!overwrite) refuse("already exists; add -y to replace it");
  if (access(place.c_str(), W_OK) != 0) refuse("is read-only; choose another name");
}

void write_text_file(const std::string& path, std::string_view text, bool overwrite) {
  check_text_file(path, overwrite);
  if (is_stream(path)) {
    // Opened anew, a redirected standard output would have a position of its own, and be written over.
    std::FILE* stream =
        path == "/dev/stdout" ? fdopen(dup(STDOUT_FILENO), "w") : std::fopen(path.c_str(), "ae");
    if (!write_and_close(stream, text)) throw write_failure(path, errno);
    return;
  }
  const fs::path place = real_place(path);
  const fs::path temporary = place.parent_path() / fmt::format(".lcdfx-{}.txt", gettid());
  const bool written = write_and_close(std::fopen(temporary.c_str(), "wxe"), text);
  if (written && std::rename(temporary.c_str(), place.c_str()) == 0) return;
  const int cause = errno;
  if (cause != EEXIST) unlink(temporary.c_str());
  throw write_failure(path, cause);
}

}  // namespace lcdfx
