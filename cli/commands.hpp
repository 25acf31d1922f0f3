#pragma once

#include <map>
#include <string>
#include <vector>

#include "lcdfx/options.hpp"

namespace lcdfx::cli {

inline constexpr int kExitFailed = 1;
inline constexpr int kExitUsage = 2;

/// A command line, taken apart.
struct Invocation {
  /// The library's options, in the order given.
  std::vector<Setting> settings;
  /// The program's own options. A switch is here only when it is on.
  std::map<std::string, std::string> flags;
  std::vector<std::string> operands;

  [[nodiscard]] bool has(const std::string& flag) const { return flags.contains(flag); }
  [[nodiscard]] std::string value(const std::string& flag) const { return has(flag) ? flags.at(flag) : ""; }
};

struct Command {
  /// The first argument. Empty for the main command, which has none.
  std::string name;
  /// What follows the name in a synopsis.
  std::string synopsis;
  /// Empty hides the command.
  std::string summary;
  /// Those without `set` are the program's own.
  std::vector<Option> options;
  /// Returns the exit status, or throws Error.
  int (*run)(const Invocation&);
};

/// The main command comes first.
const std::vector<Command>& commands();

/// Those that are not hidden.
std::vector<const Command*> listed_commands();

int run_filter(const Invocation& invocation);
int run_bench(const Invocation& invocation);
int run_plan(const Invocation& invocation);
int run_shard(const Invocation& invocation);
int run_join(const Invocation& invocation);
int run_info(const Invocation& invocation);
int run_write_manual(const Invocation& invocation);

}  // namespace lcdfx::cli
