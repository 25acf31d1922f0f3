#pragma once

#include <string>
#include <string_view>

// Small files of text, such as presets and reports.
namespace lcdfx {
#pragma GCC visibility push(default)

/// Throws the usage Error that write_text_file would, so that a caller can ask before a long job.
void check_text_file(const std::string& path, bool overwrite);

/// The file appears whole or not at all. A file that is not text, such as a video named by mistake, is never
/// replaced. Pipes and devices are written directly.
void write_text_file(const std::string& path, std::string_view text, bool overwrite);

#pragma GCC visibility pop
}  // namespace lcdfx
