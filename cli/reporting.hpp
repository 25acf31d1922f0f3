#pragma once

#include <string>

#include "lcdfx/job.hpp"

// What the user sees of a running job.
namespace lcdfx::cli {

/// Prints the opening line, messages and progress, and lets a second interrupt remove temporary files.
Observer console_observer();

void print_summary(const Report& report);
/// The same for a job with a work folder: when it was interrupted, says how to go on.
void print_resumable_summary(const Report& report);

/// "0:07", "12:34" or "1:02:03".
std::string format_clock(double seconds);

/// "830 kB" or "12.4 MB".
std::string format_bytes(std::int64_t bytes);

/// A bar with the rate and the time left, narrower than `columns`. With 0 columns there is no bar.
std::string format_progress(const Progress& progress, int columns);

}  // namespace lcdfx::cli
