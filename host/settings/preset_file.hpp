#pragma once

#include "lcdfx/options.hpp"

namespace lcdfx::settings {

/// A TOML file's settings, in the order of its lines.
std::vector<Setting> read_preset_file(const std::string& path);

}  // namespace lcdfx::settings
