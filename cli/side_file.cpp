#include "side_file.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "lcdfx/text_file.hpp"

namespace lcdfx::cli {
namespace {

std::string dash_as(const char* device, const std::string& path) { return path == "-" ? device : path; }

/// By any name, and whether or not the file exists yet.
bool is_same_file(const std::filesystem::path& one, const std::filesystem::path& other) {
  std::error_code failure;
  if (one == other || std::filesystem::equivalent(one, other, failure)) return true;
  const std::filesystem::path place = std::filesystem::weakly_canonical("." / one, failure);
  return !failure && place == std::filesystem::weakly_canonical("." / other, failure);
}

}  // namespace

std::string checked_side_file(const Invocation& invocation, const std::string& flag, const Job& job,
                              bool overwrite) {
  std::string path = dash_as("/dev/stdout", invocation.value(flag));
  std::vector<std::pair<std::string, std::string>> taken{
      {"the input", dash_as("/dev/stdin", job.input.path)},
      {"the output", job.output.format == "null" ? "" : dash_as("/dev/stdout", job.output.path)},
      {"the depth map", job.depth.source},
      {"the depth model", job.depth.model},
      {"the mask", job.look.mask}};
  // Saving a preset over the one that it started from is how a preset is edited.
  if (flag != "save-preset") {
    taken.emplace_back("the preset", invocation.value("preset"));
    taken.emplace_back("the saved preset", invocation.value("save-preset"));
  }
  for (const auto& [role, other] : taken) {
    if (other.empty() || !is_same_file(path, other)) continue;
    throw Error::usage(
        fmt::format("--{}: {} is also {}; choose another name", flag, invocation.value(flag), role));
  }
  check_text_file(path, overwrite);
  return path;
}

}  // namespace lcdfx::cli
