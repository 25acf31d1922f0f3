#pragma once

#include <string>
#include <string_view>

// The documents that are made from the table of commands and their options.
namespace lcdfx::cli {

std::string man_page();
std::string bash_completion();
std::string zsh_completion();

/// A Markdown page with fresh tables between its markers, such as <!-- options --> and <!-- /options -->.
std::string with_fresh_tables(std::string page);

/// The options that a built-in preset stands for, as they would be typed.
std::string preset_as_options(const std::string& name);

}  // namespace lcdfx::cli
