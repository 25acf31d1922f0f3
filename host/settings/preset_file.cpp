#include "settings/preset_file.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

#include "effect/mask_tile.hpp"
#include "lcdfx/text_file.hpp"
#include "settings/options.hpp"
#include "settings/plain_codecs.hpp"

namespace lcdfx::settings {
namespace {

constexpr int kPresetVersion = 1;
constexpr std::size_t kMaxPresetBytes = 1 << 20;

bool names_mask_file(const Setting& setting) {
  const std::vector<std::string> names = effect::built_in_mask_names();
  return setting.name == "mask" &&
         std::ranges::find(names, lower_case(trimmed(setting.value))) == names.end();
}

std::string read_preset_text(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text(kMaxPresetBytes + 1, '\0');
  file.read(text.data(), std::ssize(text));
  if (!file.is_open() || file.bad()) {
    throw Error::usage(fmt::format("{}: cannot be read: {}", path, std::generic_category().message(errno)));
  }
  text.resize(file.gcount());
  if (text.size() > kMaxPresetBytes) throw Error::usage(path + ": is not a preset: it is larger than 1 MiB");
  if (text.find('\0') != std::string::npos)
    throw Error::usage(path + ": is not UTF-8 text; save the preset as UTF-8");
  return text;
}

toml::table parse_preset(const std::string& path) {
  try {
    return toml::parse(read_preset_text(path));
  } catch (const toml::parse_error& error) {
    throw Error::usage(fmt::format("{}:{}: {}; a preset is UTF-8 TOML, with lines such as mask = \"led\"",
                                   path, error.source().begin.line, error.description()));
  }
}

/// The value as the command line would have it. Nothing for a type that the option cannot take.
std::optional<std::string> toml_to_text(const toml::node& node, std::string_view separators) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* on = node.as_boolean()) return on->get() ? "true" : "false";
  if (const auto* whole = node.as_integer()) return std::to_string(whole->get());
  if (const auto* real = node.as_floating_point()) return amount().print(real->get());
  const toml::array* array = node.as_array();
  if (array == nullptr || separators.empty()) return std::nullopt;
  if (array->empty()) return "none";
  std::string joined;
  for (const toml::node& element : *array) {
    const std::optional<std::string> part = toml_to_text(element, separators.substr(1));
    if (!part) return std::nullopt;
    joined += *part + separators[0];
  }
  joined.pop_back();
  return joined;
}

void check_preset_version(const std::string& path, const toml::node& version) {
  const std::optional<int> stated = whole_number(1, INT32_MAX).parse(toml_to_text(version, "").value_or(""));
  if (stated == kPresetVersion) return;
  const bool later = stated > kPresetVersion;
  throw Error::usage(fmt::format("{}:{}: version: this lcdfx reads version = {}{}", path,
                                 version.source().begin.line, kPresetVersion,
                                 later ? "; the preset needs a newer lcdfx" : ""));
}

Setting setting_from_toml(const std::string& path, const toml::key& key, const toml::node& node) {
  Setting setting{std::string(key.str()), "", fmt::format("{}:{}", path, key.source().begin.line)};
  const auto refusal = [&](const std::string& why) {
    return Error::usage(fmt::format("{}: {}: {}", setting.origin, setting.name, why));
  };
  if (node.is_table()) throw refusal("a preset has no tables; write each option at the top level");
  const Option* option = find_option(setting.name);
  if (option == nullptr) throw refusal("no such option" + suggest(setting.name, option_names(true)));
  if (!option->in_preset) throw refusal("is not part of a look; give it on the command line");
  const std::optional<std::string> text = toml_to_text(node, option->separators);
  if (!text) throw refusal("expected " + (option->value_name.empty() ? "true or false" : option->value_name));
  setting.value = *text;

  if (names_mask_file(setting)) {
    const std::filesystem::path beside = std::filesystem::path(path).parent_path() / setting.value;
    std::error_code missing;
    // A slip for a built-in name stays as it is, so that the error can offer that name.
    const bool slip = !std::filesystem::exists(beside, missing) &&
                      !std::filesystem::exists(setting.value, missing) &&
                      !suggest(setting.value, option->words).empty();
    if (!slip) setting.value = beside.string();
  }
  return setting;
}

std::string text_to_toml(const Setting& setting) {
  const bool switched = find_option(setting.name)->value_name.empty();
  const bool numeric = setting.name != "mask" && number(0, UINT32_MAX).parse(setting.value).has_value();
  if (switched || numeric) return setting.value;
  std::ostringstream quoted;
  quoted << toml::toml_formatter(toml::value(setting.value), toml::format_flags::allow_unicode_strings);
  return quoted.str();
}

std::string mask_seen_from(const std::string& preset_path, const std::filesystem::path& mask) {
  if (mask.is_absolute()) return mask.string();
  std::error_code failure;
  const std::filesystem::path folder =
      std::filesystem::path(".") / std::filesystem::path(preset_path).parent_path();
  const std::string relative = std::filesystem::proximate(mask, folder, failure).string();
  if (failure) throw Error(fmt::format("{}: {}", preset_path, failure.message()));
  return names_mask_file({"mask", relative}) ? relative : "./" + relative;
}

}  // namespace

std::vector<Setting> read_preset_file(const std::string& path) {
  const toml::table table = parse_preset(path);
  if (table.empty()) throw Error::usage(path + ": holds no settings");
  if (const toml::node* version = table.get("version")) check_preset_version(path, *version);
  std::map<toml::source_index, const toml::key*> keys_by_line;
  for (const auto& [key, node] : table) {
    if (key != "version") keys_by_line[key.source().begin.line] = &key;
  }
  std::vector<Setting> list;
  list.reserve(keys_by_line.size());
  for (const auto& [line, key] : keys_by_line) list.push_back(setting_from_toml(path, *key, table.at(*key)));
  return list;
}

}  // namespace lcdfx::settings

void lcdfx::save_preset(const Look& look, const std::string& path, bool overwrite) {
  std::vector<Setting> changed = settings::changed_settings(look);
  Job readable;
  set_options(readable, changed);

  std::string text = fmt::format("# A look for lcdfx --preset\nversion = {}\n", settings::kPresetVersion);
  for (Setting& setting : changed) {
    if (settings::names_mask_file(setting)) setting.value = settings::mask_seen_from(path, setting.value);
    text += fmt::format("{} = {}\n", setting.name, settings::text_to_toml(setting));
  }
  write_text_file(path, text, overwrite);
}
