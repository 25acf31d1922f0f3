#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "lcdfx/job.hpp"

namespace lcdfx {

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
  /// Part of the look, and so of a preset.
  bool in_preset = false;
  /// Throws a usage Error that says what was expected.
  std::function<void(Job&, std::string_view)> set;
  /// Text that `set` turns back into the same value.
  std::function<std::string(const Job&)> get;
};

const std::vector<Option>& options();

/// Throws a usage Error for a bad value, or for an unknown name, with the nearest valid one.
void set_option(Job& job, std::string_view name, std::string_view value);

/// Throws a usage Error when a setting is out of range or two of them contradict each other.
void validate(const Job& job);

/// The command-line arguments that reproduce a look: one for each setting that is not the default.
std::vector<std::string> to_arguments(const Look& look);

std::vector<std::string> preset_names();

/// A built-in preset, or else a TOML file whose keys are option names.
Look load_preset(const std::string& name_or_path);

/// Writes a file that load_preset reads back as the same look.
void save_preset(const Look& look, const std::string& path, bool overwrite);

}  // namespace lcdfx
