#include "media/locations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace lcdfx::media {

namespace fs = std::filesystem;

Location locate(const std::string& path) {
  if (path == "-") return Location::kPipe;
  std::error_code missing;
  const fs::file_status status = fs::status(path, missing);
  if (fs::is_fifo(status) || fs::is_socket(status)) return Location::kPipe;
  if (fs::is_character_file(status) || fs::is_block_file(status)) return Location::kDevice;
  const std::size_t scheme = path.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789+");
  const bool url = scheme != 0 && scheme != std::string::npos && path.compare(scheme, 3, "://") == 0;
  return url && !fs::exists(status) ? Location::kUrl : Location::kFile;
}

bool is_live_url(const std::string& path) {
  constexpr std::array kSchemes{"rtsp", "rtmp", "udp", "rtp", "srt", "rist"};
  return locate(path) == Location::kUrl &&
         std::ranges::any_of(kSchemes, [&](const char* scheme) { return path.starts_with(scheme); });
}

std::string display_name(const std::string& path, const char* standard_stream) {
  if (path == "-") return standard_stream;
  if (locate(path) != Location::kUrl) return path;
  // Passwords and stream keys stand before the host and after it. Messages end up in logs.
  const std::size_t authority = path.find("://") + 3;
  const std::string server = path.substr(authority, path.find_first_of("/?#", authority) - authority);
  const std::string host = server.substr(server.rfind('@') + 1);
  // A password with a slash in it ends the server's name early, and stands where the port would.
  const std::size_t colon = host.rfind(':');
  const bool odd_port = colon != std::string::npos && !host.ends_with(']') &&
                        host.find_first_not_of("0123456789", colon + 1) != std::string::npos;
  return path.substr(0, authority) + (odd_port ? host.substr(0, colon) : host);
}

std::string extension_of(const std::string& path) {
  std::string extension = fs::path(path).extension().string();
  extension.erase(0, 1);
  for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return extension;
}

bool is_picture_extension(const std::string& extension) {
  constexpr std::array kExtensions{"png",  "jpg", "jpeg", "bmp", "tif", "tiff",
                                   "webp", "ppm", "pgm",  "tga", "exr"};
  return std::find(kExtensions.begin(), kExtensions.end(), extension) != kExtensions.end();
}

std::optional<NumberedName> NumberedName::parse(const std::string& path) {
  if (!is_picture_extension(extension_of(path))) return std::nullopt;
  const std::string name = fs::path(path).filename().string();
  for (std::size_t percent = name.find('%'); percent != std::string::npos;
       percent = name.find('%', percent + 1)) {
    const std::size_t letter = name.find_first_not_of("0123456789", percent + 1);
    const std::size_t width = letter - percent - 1;
    // "%20d" is a space in a name from the web, not a number 20 digits wide.
    if (name[letter] != 'd' || width > 2 || (width == 2 && name[percent + 1] != '0')) continue;
    NumberedName parsed;
    parsed.folder_ = fs::path(path).parent_path();
    parsed.before_ = name.substr(0, percent);
    parsed.after_ = name.substr(letter + 1);
    std::from_chars(&name[percent + 1], &name[letter], parsed.digits_);
    return parsed;
  }
  return std::nullopt;
}

fs::path NumberedName::path_of(std::int64_t number) const {
  return folder_ / fmt::format("{}{:0{}}{}", before_, number, std::max(1, digits_), after_);
}

std::vector<std::int64_t> NumberedName::existing() const {
  std::vector<std::int64_t> numbers;
  std::error_code missing;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_.empty() ? "." : folder_, missing)) {
    const std::string name = entry.path().filename().string();
    if (!name.starts_with(before_)) continue;
    std::int64_t number = -1;
    std::from_chars(name.data() + before_.size(), name.data() + name.size(), number);
    if (number >= 0 && path_of(number).filename() == name) numbers.push_back(number);
  }
  std::sort(numbers.begin(), numbers.end());
  return numbers;
}

std::vector<fs::path> files_named_by(const std::string& path) {
  std::vector<fs::path> files{path};
  if (const auto numbered = NumberedName::parse(path)) {
    for (const std::int64_t number : numbered->existing()) files.push_back(numbered->path_of(number));
  }
  return files;
}

}  // namespace lcdfx::media
