#include <fmt/format.h>
#include <fmt/ranges.h>

#include "help.hpp"
#include "manual/manual.hpp"
#include "quoting.hpp"

namespace lcdfx::cli {
namespace {

constexpr std::string_view kBashScript = R"(# Completion of lcdfx for bash. Made from its table of options.
_lcdfx() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} option=${{COMP_WORDS[COMP_CWORD - 1]}} words='' files=''
  # Bash cuts --name=value into three words.
  if [[ $current == = ]]; then
    current='' option+='='
  elif [[ $option == = ]]; then
    option=${{COMP_WORDS[COMP_CWORD - 2]}}=
  fi

  case $option in
{values}    *=) words='true false' ;;
    *)
      if [[ $current == -* ]]; then
        case ${{COMP_WORDS[1]}} in
{flags}        esac
      else
        files=yes
        ((COMP_CWORD > 1)) || words='{commands}'
      fi
      ;;
  esac

  mapfile -t COMPREPLY < <(
    compgen -W "$words" -- "$current"
    [[ -z $files ]] || compgen -f -- "$current"
  )
  # Bash's own search for files also understands quotes, ~ and variables.
  [[ -z $files ]] || compopt -o filenames -o default
}}
complete -F _lcdfx lcdfx
)";

constexpr std::string_view kZshScript = R"(#compdef lcdfx
# Completion of lcdfx for zsh. Made from its table of options.
case $words[2] in
{}esac
)";

bool takes_file(const Option& option) {
  return option.value_name.find("FILE") != std::string::npos ||
         option.value_name.find("FOLDER") != std::string::npos;
}

std::vector<std::string> spellings_of(const Option& option) {
  std::vector<std::string> spellings{"--" + option.name};
  if (option.letter != 0) spellings.push_back({'-', option.letter});
  return spellings;
}

std::string command_words() {
  std::vector<std::string> names;
  for (const Command* command : listed_commands()) {
    if (!command->name.empty()) names.push_back(command->name);
  }
  return fmt::to_string(fmt::join(names, " "));
}

/// The arms of a shell's `case` over the commands. The main command's matches anything, so it comes last.
std::string command_arms(std::string_view indent, std::string (*body_of)(const Command&)) {
  std::string arms;
  for (const Command* command : listed_commands()) {
    arms.insert(0, fmt::format("{}{}) {} ;;\n", indent, command->name.empty() ? "*" : command->name,
                               body_of(*command)));
  }
  return arms;
}

std::string bash_flags(const Command& command) {
  std::vector<std::string> flags;
  flags.reserve(command.options.size());
  for (const Option& option : command.options) flags.push_back("--" + option.name);
  return fmt::format("words='{}'", fmt::join(flags, " "));
}

std::string zsh_action(const std::string& words, bool files) {
  if (words.empty()) return files ? "_files" : " ";
  if (!files) return '(' + words + ')';
  return fmt::format(R"zsh({{_alternative "names\:name\:({})" "files\:file\:_files"}})zsh", words);
}

std::string zsh_arguments(const Command& command) {
  std::vector<std::string> specifications;
  for (const Option& option : command.options) {
    const std::string help = '[' + escaped(option.help, "[]:\\") + ']';
    const std::string value =
        fmt::format(":{}:{}", escaped(option.value_name, ":"),
                    zsh_action(fmt::to_string(fmt::join(option.words, " ")), takes_file(option)));
    for (const std::string& flag : spellings_of(option)) {
      const char* joiner = flag.starts_with("--") ? "=" : "+";
      specifications.push_back(quoted_for_shell(
          option.value_name.empty() ? flag + help : fmt::format("{}{}{}{}", flag, joiner, help, value)));
    }
  }
  if (command.name.empty())
    specifications.push_back(quoted_for_shell("1:input:" + zsh_action(command_words(), true)));
  specifications.push_back(quoted_for_shell("*:file:_files"));
  return fmt::format("_arguments -s -S \\\n    {}", fmt::join(specifications, " \\\n    "));
}

}  // namespace

std::string bash_completion() {
  std::string values;
  for (const OptionGroup& group : option_groups_of_all_commands()) {
    for (const Option* option : group.options) {
      if (option->value_name.empty()) continue;
      values +=
          fmt::format("    {} | --{}=) words='{}'{} ;;\n", fmt::join(spellings_of(*option), " | "),
                      option->name, fmt::join(option->words, " "), takes_file(*option) ? " files=yes" : "");
    }
  }
  return fmt::format(kBashScript, fmt::arg("values", values),
                     fmt::arg("flags", command_arms("          ", bash_flags)),
                     fmt::arg("commands", command_words()));
}

std::string zsh_completion() { return fmt::format(kZshScript, command_arms("  ", zsh_arguments)); }

}  // namespace lcdfx::cli
