#pragma once

#include "commands.hpp"

namespace lcdfx::cli {

/// The path that an option such as --stats-json names, checked before the job runs: it can be written, and is
/// none of the job's own files. "-" becomes standard output. Throws a usage Error.
std::string checked_side_file(const Invocation& invocation, const std::string& flag, const Job& job,
                              bool overwrite);

}  // namespace lcdfx::cli
