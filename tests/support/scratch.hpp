#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace lcdfx::test {

/// A folder that goes away with the test.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  std::string operator/(const std::string& name) const { return (folder_ / name).string(); }

  /// Returns the file's path.
  std::string write(const std::string& name, const std::string& content) const;

  /// What the folder holds, hidden files too, sorted.
  [[nodiscard]] std::vector<std::string> names() const;

 private:
  std::filesystem::path folder_;
};

std::string read_file(const std::string& path);

}  // namespace lcdfx::test
