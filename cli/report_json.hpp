#pragma once

#include <nlohmann/json.hpp>

#include "lcdfx/job.hpp"

namespace lcdfx::cli {

nlohmann::ordered_json to_json(const Report& report);

/// Indented, with a final line break. Bytes of a file name that are not UTF-8 become U+FFFD.
std::string to_text(const nlohmann::ordered_json& json);

/// Whether the file is empty or begins as to_json's text does, so that replacing it needs no -y.
bool holds_only_a_report(const std::string& path);

}  // namespace lcdfx::cli
