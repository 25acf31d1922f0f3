#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "lcdfx/job.hpp"

namespace lcdfx {
#pragma GCC visibility push(default)

struct Prerequisite {
  /// Such as "--glitch".
  const char* flags;
  bool (*met)(const Job&);
};

/// One setting of a Job as text. The command line, its help, the manual page, the shell completions and
/// preset files are all made from the table of these.
struct Option {
  std::string name;
  /// The short form, or 0.
  char letter = 0;
  std::string group;
  /// What help shows for the value. Empty for a switch, whose text is "true" or "false".
  std::string value_name;
  std::string help;
  /// Words that the value may be.
  std::vector<std::string> words;
  /// What joins the value's parts, and then the parts of each part. Empty for a single value.
  std::string separators;
  /// An option that this one clears, because they are two ways to say one thing.
  std::string rival;
  /// What must be on for this option to change anything. Null when it always counts.
  const Prerequisite* prerequisite = nullptr;
  /// Part of the look, and so of a preset.
  bool in_preset = false;
  /// Throws a usage Error that says what was expected.
  std::function<void(Job&, std::string_view)> set;
  /// Text that `set` turns back into the same value.
  std::function<std::string(const Job&)> get;
};

/// Setting each in this order, to what `get` gave, reproduces a job.
const std::vector<Option>& options();

/// Null for an unknown name.
const Option* find_option(std::string_view name);

/// "; did you mean PREFIXNAME?" for the name that `text` may be a slip for. Empty when none is close.
std::string suggest(std::string_view text, const std::vector<std::string>& names,
                    std::string_view prefix = {});

/// Throws a usage Error for a bad value, or for an unknown name, with the nearest valid one.
void set_option(Job& job, std::string_view name, std::string_view value);

struct Setting {
  std::string name;
  std::string value;
  /// Where it was written, such as "look.toml:3". Empty for a command line.
  std::string origin;
};

/// Sets each in turn. Also throws when one undoes its rival among them.
void set_options(Job& job, const std::vector<Setting>& settings);

/// Throws a usage Error when a setting is out of range or two of them contradict each other.
void validate(const Job& job);
void validate(const Look& look);

/// The command-line arguments that reproduce a look: one for each setting that is not the default.
std::vector<std::string> to_arguments(const Look& look);

std::vector<std::string> preset_names();

/// A built-in preset, or else a TOML file whose keys are option names.
Look load_preset(const std::string& name_or_path);

/// Writes a file that load_preset reads back as the same look.
void save_preset(const Look& look, const std::string& path, bool overwrite);

#pragma GCC visibility pop
}  // namespace lcdfx
