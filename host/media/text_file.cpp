#include "lcdfx/text_file.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <filesystem>
#include <fstream>

#include "media/plain_file.hpp"
#include "media/staging.hpp"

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

}  // namespace

void check_text_file(const std::string& path, bool overwrite) {
  if (is_stream(path)) return;
  const auto refuse = [&](std::string_view why) { throw Error::usage(fmt::format("{}: {}", path, why)); };
  const fs::path place = media::behind_links(path);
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
  if (!is_stream(path)) return media::save_whole(path, text.data(), text.size());
  // Opened anew, a redirected standard output would have a position of its own, and be written over.
  const media::FilePtr stream(path == "/dev/stdout" ? fdopen(dup(STDOUT_FILENO), "w")
                                                    : std::fopen(path.c_str(), "ae"));
  media::check_call(stream && std::fwrite(text.data(), 1, text.size(), stream.get()) == text.size() &&
                        std::fflush(stream.get()) == 0,
                    path);
}

}  // namespace lcdfx
