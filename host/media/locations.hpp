#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

// What kind of thing a path names.
namespace lcdfx::media {

enum class Location {
  /// A regular file or a folder, or a name that is not taken.
  kFile,
  /// "-", or a named pipe or socket.
  kPipe,
  kDevice,
  kUrl,
};

Location locate(const std::string& path);

/// Whether it is the URL of a protocol that sends in real time. A file behind http:// waits for its reader.
bool is_live_url(const std::string& path);

/// How messages name a path. "-" is `standard_stream`.
std::string display_name(const std::string& path, const char* standard_stream);

/// In lower case, without the dot.
std::string extension_of(const std::string& path);

/// A file name with one %d or %04d in it, where a picture's number goes.
class NumberedName {
 public:
  /// Nothing unless the path has such a place and a picture's extension.
  static std::optional<NumberedName> parse(const std::string& path);

  [[nodiscard]] std::filesystem::path path_of(std::int64_t number) const;

  /// The numbers of the files that exist, rising.
  [[nodiscard]] std::vector<std::int64_t> existing() const;

 private:
  std::filesystem::path folder_;
  std::string before_, after_;
  int digits_ = 0;
};

/// The files that a path stands for: itself, and the pictures that match it.
std::vector<std::filesystem::path> files_named_by(const std::string& path);

bool is_picture_extension(const std::string& extension);

}  // namespace lcdfx::media
