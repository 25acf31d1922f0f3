#include "lcdfx/options.hpp"

#include <fmt/core.h>

#include <set>

#include "settings/options.hpp"
#include "settings/section.hpp"

namespace lcdfx {
namespace {

std::string as_written(const Setting& setting, const std::string& name) {
  return setting.origin.empty() ? "--" + name : name;
}

}  // namespace

Error settings::bad_value(std::string_view text, const std::string& expected,
                          const std::vector<std::string>& words) {
  constexpr std::size_t kLongestQuote = 200;
  return Error::usage(fmt::format("expected {}, not '{}{}'{}", expected, text.substr(0, kLongestQuote),
                                  text.size() > kLongestQuote ? "..." : "", suggest(text, words)));
}

std::vector<std::string> settings::option_names(bool only_presets) {
  std::vector<std::string> names;
  for (const Option& option : options()) {
    if (option.in_preset || !only_presets) names.push_back(option.name);
  }
  return names;
}

std::vector<Setting> settings::changed_settings(const Look& look) {
  const Job job{.look = look};
  std::vector<Setting> changed;
  for (const Option& option : options()) {
    if (option.get(job) != option.get({})) changed.push_back({option.name, option.get(job)});
  }
  // A panel's resolution wins over a cell's size, and naming both would be refused.
  if (look.pixels) std::erase_if(changed, [](const Setting& setting) { return setting.name == "cell"; });
  return changed;
}

const std::vector<Option>& options() {
  static const settings::Table kTable = [] {
    settings::Table table;
    settings::add_job_options(table);
    settings::add_look_options(table);
    return table;
  }();
  return kTable;
}

const Option* find_option(std::string_view name) {
  const auto found = std::ranges::find(options(), name, &Option::name);
  return found == options().end() ? nullptr : &*found;
}

void set_option(Job& job, std::string_view name, std::string_view value) {
  set_options(job, {{std::string(name), std::string(value)}});
}

void set_options(Job& job, const std::vector<Setting>& settings) {
  std::set<std::string> given;
  for (const Setting& setting : settings) {
    const std::string subject =
        (setting.origin.empty() ? "" : setting.origin + ": ") + as_written(setting, setting.name);
    const Option* option = find_option(setting.name);
    if (option == nullptr) {
      throw Error::usage(subject + ": no such option" +
                         suggest(setting.name, settings::option_names(false), as_written(setting, "")));
    }
    const Option* rival = given.contains(option->rival) ? find_option(option->rival) : nullptr;
    const std::string rival_value = rival == nullptr ? "" : rival->get(job);
    try {
      option->set(job, setting.value);
    } catch (const Error& error) {
      throw Error::usage(fmt::format("{}: {}", subject, error.what()));
    }
    if (rival != nullptr && rival->get(job) != rival_value) {
      throw Error::usage(fmt::format("{}: contradicts {}; give only one of them", subject,
                                     as_written(setting, rival->name)));
    }
    given.insert(setting.name);
  }
}

std::vector<std::string> to_arguments(const Look& look) {
  std::vector<std::string> arguments;
  for (const Setting& setting : settings::changed_settings(look)) {
    const bool bare = find_option(setting.name)->value_name.empty() && setting.value == "true";
    arguments.push_back("--" + setting.name + (bare ? "" : "=" + setting.value));
  }
  return arguments;
}

}  // namespace lcdfx
