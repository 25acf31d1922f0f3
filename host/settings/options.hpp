#pragma once

#include "lcdfx/options.hpp"

// What presets need of the table, beyond its public face.
namespace lcdfx::settings {

std::vector<std::string> option_names(bool only_presets);

/// What turns the default look into this one.
std::vector<Setting> changed_settings(const Look& look);

}  // namespace lcdfx::settings
