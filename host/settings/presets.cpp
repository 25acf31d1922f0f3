#include <fmt/core.h>

#include <array>
#include <filesystem>

#include "settings/codec.hpp"
#include "settings/preset_file.hpp"

namespace lcdfx {
namespace {

struct BuiltInPreset {
  std::string_view name;
  /// NAME=VALUE between spaces. A switch needs no value.
  std::string_view settings;
};

constexpr auto kBuiltInPresets = std::to_array<BuiltInPreset>({
    {"tutorial", "sample=corner strength=1 boost=1 near=0.5 far=1 gain=10"},
    {"handheld",
     "mask=grid strength=0.3 palette=#0c1e14,#2a5432,#58863c,#98b84c,#c8dc78,#e4f0a8 shades=6 dither=0.5"},
    {"billboard", "mask=led strength=0.95 backlight=0.03"},
    {"glitch", "glitch glitch-amount=0.4 glitch-rate=0.8 oscillate=0.12 backlight=0.03"},
    {"goggles",
     "night-vision mask=grid strength=0.35 tint=0.42,1,0.33 grain=0.3 halo=0.8 vignette=0.35 tube "
     "soft-highlights ir-lamp=0.35"},
    {"white-phosphor", "night-vision mask=grid strength=0.25 tint=0.76,0.96,1 grain=0.2 vignette=0.45"},
});

std::vector<Setting> settings_of_preset(const std::string& name_or_path) {
  for (const BuiltInPreset& preset : kBuiltInPresets) {
    if (preset.name != name_or_path) continue;
    std::vector<Setting> list;
    for (const std::string_view word : settings::split(preset.settings, ' ')) {
      const std::vector<std::string_view> parts = settings::split(word, '=');
      list.push_back(
          {std::string(parts[0]), std::string(parts.size() == 2 ? parts[1] : "true"), name_or_path});
    }
    return list;
  }
  std::error_code missing;
  if (!std::filesystem::exists(name_or_path, missing)) {
    throw Error::usage(fmt::format("{}: is neither a file nor a built-in preset ({}){}", name_or_path,
                                   settings::alternatives(preset_names()),
                                   suggest(name_or_path, preset_names())));
  }
  return settings::read_preset_file(name_or_path);
}

}  // namespace

std::vector<std::string> preset_names() {
  std::vector<std::string> names;
  names.reserve(kBuiltInPresets.size());
  for (const BuiltInPreset& preset : kBuiltInPresets) names.emplace_back(preset.name);
  return names;
}

Look load_preset(const std::string& name_or_path) {
  Job job;
  set_options(job, settings_of_preset(name_or_path));
  return job.look;
}

}  // namespace lcdfx
