#pragma once

#include <string>
#include <string_view>

namespace lcdfx::cli {

/// Puts a backslash before each of the `special` characters.
std::string escaped(std::string_view text, std::string_view special);

/// As one word of a shell, in quotes unless it is plain.
std::string quoted_for_shell(const std::string& word);

}  // namespace lcdfx::cli
