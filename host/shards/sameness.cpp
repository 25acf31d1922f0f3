#include "shards/sameness.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lcdfx/options.hpp"
#include "lcdfx/shards.hpp"
#include "media/locations.hpp"

namespace lcdfx::shards {
namespace {

bool is_recorded(const Option& option) { return option.group != "Running" && option.name != "output"; }

/// Whether the option's value is a path, rather than a word such as "auto".
bool names_files(const Option& option, const Job& job) {
  const std::string value = option.get(job);
  if (value.empty() || std::ranges::find(option.words, value) != option.words.end()) return false;
  if (option.name == "depth") return !value.starts_with("track:");
  return option.name == "input" || option.name == "mask" || option.name == "depth-model";
}

Error changed_job(const Job& job, const std::string& change) {
  return Error::usage(
      fmt::format("{}: was begun with {}; go back to that, or delete the folder to start again",
                  work_folder_of(job.output.path), change));
}

}  // namespace

FileLists input_files(const Job& job) {
  std::vector<std::string> files;
  const std::optional<media::NumberedName> pattern = media::NumberedName::parse(job.input.path);
  if (!pattern || std::filesystem::exists(job.input.path)) return {{"input", {job.input.path}}};
  for (const std::int64_t number : pattern->existing()) files.push_back(pattern->path_of(number));
  return {{"input", files}};
}

FileLists all_files(const Job& job, const depth::Source* depth) {
  FileLists files = input_files(job);
  if (names_files(*find_option("mask"), job)) files["mask"] = {job.look.mask};
  if (depth != nullptr) files["depth"] = depth->files();
  return files;
}

Dictionary recorded_settings(const Job& job) {
  Dictionary settings;
  for (const Option& option : options()) {
    if (!is_recorded(option)) continue;
    const std::string value = option.get(job);
    settings[option.name] = names_files(option, job) ? std::filesystem::absolute(value).string() : value;
  }
  return settings;
}

Job recorded_job(const Manifest& manifest) {
  for (const auto& [name, value] : manifest.settings) {
    if (find_option(name) != nullptr) continue;
    throw Error(fmt::format("--{}: was planned by lcdfx {}, and this one has no such option; use that lcdfx",
                            name, manifest.lcdfx_version));
  }
  Job job;
  for (const Option& option : options()) {
    const auto setting = manifest.settings.find(option.name);
    if (setting == manifest.settings.end()) continue;
    if (option.name == "mask") {
      job.look.mask = setting->second;  // The option would refuse a picture that has moved since.
    } else {
      set_option(job, option.name, setting->second);
    }
  }
  return job;
}

void check_same_settings(const Job& job, const Manifest& manifest) {
  const Job before = recorded_job(manifest);
  const auto shown = [](const std::string& value) { return value.empty() ? "unset" : value; };
  std::string changes;
  for (const Option& option : options()) {
    if (!is_recorded(option) || option.name == "overwrite" || option.get(job) == option.get(before)) continue;
    // Files may move. What counts is what they hold.
    if (names_files(option, job) && names_files(option, before)) continue;
    changes += fmt::format("{}--{} {} (now {})", changes.empty() ? "" : ", ", option.name,
                           shown(option.get(before)), shown(option.get(job)));
  }
  if (!changes.empty()) throw changed_job(job, changes);
}

void check_same_files(const Job& job, const FileLists& files, Manifest& manifest,
                      const media::StopRequested& stop) {
  for (const auto& [option, paths] : files) {
    std::vector<Fingerprint>& known = manifest.files[option];
    if (paths.size() != known.size())
      throw changed_job(job, fmt::format("{} {} files (now {})", known.size(), option, paths.size()));
    for (std::size_t i = 0; i < paths.size(); ++i) {
      const std::optional<Fingerprint> same = match_fingerprint(paths[i], known[i], stop);
      if (!same) throw changed_job(job, fmt::format("another {} file than {} is now", option, paths[i]));
      known[i] = *same;
    }
  }
}

}  // namespace lcdfx::shards
