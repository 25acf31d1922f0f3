#pragma once

#include <span>

#include "commands.hpp"

// The text of --help, and the pieces that the manual shares with it.
namespace lcdfx::cli {

struct Example {
  const char* command;
  const char* purpose;
};

std::span<const Example> examples();

struct OptionGroup {
  std::string title;
  std::vector<const Option*> options;
};

/// Each name once, as the first command that has it describes it.
std::vector<OptionGroup> option_groups_of_all_commands();

/// "lcdfx info".
std::string synopsis_of(const Command& command);

/// "-y, --overwrite".
std::string flags_of(const Option& option);

/// The help, with the words that the value's name leaves out.
std::string description_of(const Option& option);

/// Empty where there is nothing to say, as for a switch.
std::string default_of(const Option& option);

std::string help_text(const Command& command);

}  // namespace lcdfx::cli
