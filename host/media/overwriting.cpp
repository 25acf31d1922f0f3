#include "media/overwriting.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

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

/// The names in an HLS or concat playlist.
std::vector<std::string> names_in_lines(std::istream& text) {
  std::vector<std::string> names;
  for (std::string line; std::getline(text >> std::ws, line);) {
    line.erase(line.find_last_not_of(" \t\r") + 1);
    if (const std::size_t uri = line.find("URI=\""); uri != std::string::npos) {
      line = line.substr(uri + 5, line.find('"', uri + 5) - uri - 5);
    } else if (line.starts_with("file ") || line.starts_with("file\t")) {
      const char* quoted = line.c_str() + 4;
      const std::unique_ptr<char, decltype(&av_free)> name(allocated(av_get_token(&quoted, " \t")), av_free);
      line = name.get();
    }
    names.push_back(line.substr(line.starts_with("file:") ? 5 : 0));
  }
  return names;
}

/// Each text and quoted value of a DASH manifest, as a pattern of the shell's. Any of them may name a part,
/// in any folder below. $RepresentationID$ stands for any text, and the other variables for a number.
std::set<std::string> patterns_in_manifest(std::istream& text) {
  std::set<std::string> patterns;
  std::string piece;
  bool in_variable = false;
  for (char letter = 0; text.get(letter);) {
    if (std::string_view("<>\"'\r\n").find(letter) != std::string_view::npos) {
      if (piece.find('.') != std::string::npos) patterns.insert(piece);
      piece.clear();
      in_variable = false;
    } else if (letter == '$') {
      if (!in_variable) piece += text.peek() == 'R' ? "*" : "[0-9]*";
      in_variable = !in_variable;
    } else if (!in_variable && (letter != ' ' || !piece.empty())) {
      piece += letter;
    }
  }
  return patterns;
}

/// Adds a file and, if it is a playlist, its parts: FFmpeg would tell of each only on reaching it. Where
/// the playlist has only patterns, the parts that count are those among `outputs`.
void add_with_parts(const fs::path& file, const std::vector<fs::path>& outputs, std::set<fs::path>& files) {
  std::error_code missing;
  if (!fs::is_regular_file(file, missing) || !files.insert(file).second) return;
  std::ifstream text(file);
  std::string start(4, '\0');
  text.read(start.data(), std::ssize(start)).seekg(0);
  const fs::path folder = fs::canonical(fs::absolute(file).parent_path(), missing);
  if (start[0] == '#' || start == "ffco" || start == "file") {
    for (const std::string& name : names_in_lines(text)) add_with_parts(folder / name, outputs, files);
  } else if (start == "<?xm" || start == "<MPD" || extension_of(file) == "mpd") {
    for (const std::string& pattern : patterns_in_manifest(text)) {
      add_with_parts(folder / pattern, outputs, files);
      for (const fs::path& output : outputs) {
        const fs::path place = fs::canonical(output, missing).lexically_relative(folder);
        if (!place.string().starts_with("../") &&
            fnmatch(fs::path(pattern).filename().c_str(), place.filename().c_str(), 0) == 0)
          files.insert(output);
      }
    }
  }
}

}  // namespace

void refuse_overwriting(const std::vector<std::string>& inputs, const OutputSettings& output) {
  if (output.format == "null") return;
  std::vector<fs::path> outputs = files_named_by(output.path == "-" ? "/dev/stdout" : output.path);
  std::error_code no_file;
  std::erase_if(outputs, [&](const fs::path& file) { return !fs::is_regular_file(file, no_file); });
  if (outputs.empty()) return;
  std::set<fs::path> files;
  for (const std::string& input : inputs) {
    for (const fs::path& file : files_named_by(input == "-" ? "/dev/stdin" : input))
      add_with_parts(file, outputs, files);
  }
  // Numbered pictures may be thousands on both sides.
  std::multimap<std::uintmax_t, fs::path> outputs_by_size;
  for (const fs::path& file : outputs) outputs_by_size.emplace(fs::file_size(file, no_file), file);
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
