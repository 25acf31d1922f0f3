#include <fmt/core.h>

#include "help.hpp"
#include "manual/manual.hpp"
#include "quoting.hpp"

namespace lcdfx::cli {
namespace {

std::string code_cell(const std::string& text) { return text.empty() ? "" : '`' + escaped(text, "|") + '`'; }

std::string command_table() {
  std::string text = "\n| Command | What it does |\n|---|---|\n";
  for (const Command* command : listed_commands()) {
    text += fmt::format("| {} | {} |\n", code_cell(synopsis_of(*command)), command->summary);
  }
  return text;
}

std::string option_tables() {
  std::string text;
  for (const OptionGroup& group : option_groups_of_all_commands()) {
    text +=
        fmt::format("\n## {}\n\n| Option | Value | Default | Meaning |\n|---|---|---|---|\n", group.title);
    for (const Option* option : group.options) {
      text +=
          fmt::format("| {} | {} | {} | {} |\n", code_cell(flags_of(*option)), code_cell(option->value_name),
                      code_cell(default_of(*option)), escaped(description_of(*option), "|*<"));
    }
  }
  return text;
}

std::string preset_table() {
  std::string text = "\n| Preset | The same as |\n|---|---|\n";
  for (const std::string& name : preset_names()) {
    text += fmt::format("| {} | {} |\n", code_cell(name), code_cell(preset_as_options(name)));
  }
  return text;
}

void replace_between_markers(std::string& page, std::string_view marker, const std::string& tables) {
  const std::string opening = fmt::format("<!-- {} -->\n", marker);
  const std::size_t begin = page.find(opening);
  const std::size_t end = page.find(fmt::format("<!-- /{} -->", marker), begin);
  if (end != std::string::npos) page.replace(begin, end - begin, opening + tables + '\n');
}

}  // namespace

std::string with_fresh_tables(std::string page) {
  replace_between_markers(page, "commands", command_table());
  replace_between_markers(page, "options", option_tables());
  replace_between_markers(page, "presets", preset_table());
  return page;
}

}  // namespace lcdfx::cli
