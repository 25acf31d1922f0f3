#include "help.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>
#include <sstream>

namespace lcdfx::cli {
namespace {

constexpr std::size_t kHelpColumns = 80;
constexpr std::size_t kHelpIndent = 28;

/// A term, and its meaning wrapped in a column beside it.
std::string help_entry(const std::string& term, const std::string& meaning) {
  std::string text;
  std::string line = "  " + term;
  const auto end_line = [&] {
    text += line + '\n';
    line.clear();
  };
  if (line.size() + 2 > kHelpIndent) end_line();
  std::istringstream words(meaning);
  for (std::string word; words >> word;) {
    if (std::string value; word == "(default:" && words >> value) word += ' ' + value;
    if (line.size() + 1 + word.size() >= kHelpColumns) end_line();
    line.resize(std::max(line.size() + 1, kHelpIndent), ' ');
    line += word;
  }
  end_line();
  return text;
}

std::string help_opening(const Command& command) {
  if (!command.name.empty()) return fmt::format("Usage: {}\n{}.\n", synopsis_of(command), command.summary);
  std::string text = "lcdfx makes video look like an LCD panel.\n\nExamples:\n";
  for (const Example& example : examples())
    text += fmt::format("  # {}\n  {}\n", example.purpose, example.command);
  text += "\nUsage:\n";
  for (const Command* each : listed_commands()) text += help_entry(synopsis_of(*each), each->summary);
  return text +
         "\nThe output's extension picks its format, and - is standard input or output.\n"
         "A switch that a preset turns on goes off with =false, as in --tube=false.\n";
}

std::vector<OptionGroup> option_groups(const std::vector<const Command*>& of_commands) {
  std::vector<OptionGroup> groups{{"Look"},  {"Depth"},  {"Night vision"}, {"Glitch"},
                                  {"Input"}, {"Output"}, {"Running"}};
  std::set<std::string> seen;
  for (const Command* command : of_commands) {
    for (const Option& option : command->options) {
      if (!seen.insert(option.name).second) continue;
      const auto found = std::ranges::find(groups, option.group, &OptionGroup::title);
      (found == groups.end() ? groups.emplace_back(OptionGroup{option.group}) : *found)
          .options.push_back(&option);
    }
  }
  std::erase_if(groups, [](const OptionGroup& group) { return group.options.empty(); });
  return groups;
}

}  // namespace

std::span<const Example> examples() {
  static constexpr auto kExamples = std::to_array<Example>({
      {"lcdfx game.mp4 out.mp4", "The whole picture as a panel"},
      {"lcdfx game.mp4 out.mp4 --depth depth.mkv --near 3 --far 8 --night-vision",
       "Subpixels that fade out between 3 and 8 metres, seen through goggles"},
      {"lcdfx game.mp4 look.png --start 2.5 --preset handheld", "One frame, to try a look"},
      {"ffmpeg -i game.mp4 -f yuv4mpegpipe - | lcdfx - - | ffplay -", "In a pipe"},
  });
  return kExamples;
}

std::vector<OptionGroup> option_groups_of_all_commands() { return option_groups(listed_commands()); }

std::string synopsis_of(const Command& command) {
  std::string text = "lcdfx";
  for (const std::string& part : {command.name, command.synopsis}) text += part.empty() ? "" : ' ' + part;
  return text;
}

std::string flags_of(const Option& option) {
  return option.letter == 0 ? "--" + option.name : fmt::format("-{}, --{}", option.letter, option.name);
}

std::string description_of(const Option& option) {
  if (!option.value_name.starts_with("NAME|")) return option.help;
  return fmt::format("{}: {}", option.help, fmt::join(option.words, ", "));
}

std::string default_of(const Option& option) {
  return option.get && !option.value_name.empty() ? option.get({}) : "";
}

std::string help_text(const Command& command) {
  std::string text = help_opening(command);
  for (const OptionGroup& group : option_groups({&command})) {
    text += fmt::format("\n{}:\n", group.title);
    for (const Option* option : group.options) {
      const std::string initial = default_of(*option);
      text += help_entry(
          flags_of(*option) + (option->value_name.empty() ? "" : ' ' + option->value_name),
          description_of(*option) + (initial.empty() ? "" : fmt::format(" (default: {})", initial)));
    }
  }
  return text;
}

}  // namespace lcdfx::cli
