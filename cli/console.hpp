#pragma once

#include <string>
#include <string_view>

// All that the program says. Safe from any thread. Each message is one line on standard error.
namespace lcdfx::cli::console {

enum class Verbosity { kQuiet, kNormal, kVerbose };

void set_verbosity(Verbosity verbosity);

/// Shown only with -v.
void detail(std::string_view message);
/// Hidden by -q.
void note(std::string_view message);
void warn(std::string_view message);
void fail(std::string_view message);

/// The columns of standard error, or 0 when it is not a terminal that can redraw a line.
int terminal_columns();

/// A line that the next one replaces, and that the next message wipes. Empty wipes it now.
void show_status(const std::string& line);

/// A command's result, on standard output. Throws Error when that fails.
void print_result(std::string_view text);

}  // namespace lcdfx::cli::console
