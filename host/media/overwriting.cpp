#include "media/overwriting.hpp"

#include <fmt/core.h>

extern "C" {
#include <libavutil/avstring.h>
}

#include <fstream>
#include <map>
#include <set>

#include "media/locations.hpp"

namespace lcdfx::media {
namespace {

namespace fs = std::filesystem;

/// Adds a file and, if it is an HLS or concat playlist, every file that it names. FFmpeg would tell of each
/// only on reaching it.
void add_with_parts(const fs::path& file, std::set<fs::path>& files) {
  std::error_code missing;
  if (!fs::is_regular_file(file, missing) || !files.insert(file).second) return;
  std::ifstream text(file);
  std::string line(4, '\0');
  text.read(line.data(), std::ssize(line)).seekg(0);
  if (line[0] != '#' && line != "ffco" && line != "file") return;
  const fs::path folder = fs::canonical(fs::absolute(file).parent_path(), missing);
  while (std::getline(text >> std::ws, line)) {
    line.erase(line.find_last_not_of(" \t\r") + 1);
    if (const std::size_t uri = line.find("URI=\""); uri != std::string::npos) {
      line = line.substr(uri + 5, line.find('"', uri + 5) - uri - 5);
    } else if (line.starts_with("file ") || line.starts_with("file\t")) {
      const char* quoted = line.c_str() + 4;
      const std::unique_ptr<char, decltype(&av_free)> name(allocated(av_get_token(&quoted, " \t")), av_free);
      line = name.get();
    }
    add_with_parts(folder / line.substr(line.starts_with("file:") ? 5 : 0), files);
  }
}

}  // namespace

void refuse_overwriting(const std::vector<std::string>& inputs, const OutputSettings& output) {
  if (output.format == "null") return;
  std::multimap<std::uintmax_t, fs::path> outputs_by_size;
  std::error_code no_file;
  for (const fs::path& file : files_named_by(output.path == "-" ? "/dev/stdout" : output.path)) {
    const std::uintmax_t size = fs::file_size(file, no_file);
    if (!no_file) outputs_by_size.emplace(size, file);
  }
  if (outputs_by_size.empty()) return;
  std::set<fs::path> files;
  for (const std::string& input : inputs) {
    for (const fs::path& file : files_named_by(input == "-" ? "/dev/stdin" : input))
      add_with_parts(file, files);
  }
  for (const fs::path& file : files) {
    const auto [begin, end] = outputs_by_size.equal_range(fs::file_size(file, no_file));
    for (auto other = begin; other != end; ++other) {
      if (!fs::equivalent(file, other->second, no_file)) continue;
      throw Error::usage(
          fmt::format("{}: is the input {}; name another output", other->second.string(), file.string()));
    }
  }
}

}  // namespace lcdfx::media
