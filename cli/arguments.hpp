#pragma once

#include <span>

#include "commands.hpp"

namespace lcdfx::cli {

/// `arguments` begin with the program's or the command's name. Throws a usage Error.
Invocation parse_arguments(const Command& command, std::span<const char* const> arguments);

/// The preset, with the other options over it. The operands are left to the caller.
Job job_from(const Invocation& invocation);

/// Operands fill what --input and --output have left open.
void take_paths(Job& job, const std::vector<std::string>& operands);

/// Warns of options that were given but that the job will never look at.
void warn_of_idle_options(const Invocation& invocation, const Job& job);

}  // namespace lcdfx::cli
