#pragma once

#include <sstream>

#include "lcdfx/options.hpp"

namespace lcdfx::test {

/// The job that "name=value name=value" describes. A switch needs no value, and dashes are dropped.
inline Job job_with(const std::string& text) {
  std::istringstream stream(text);
  std::vector<Setting> settings;
  for (std::string word; stream >> word;) {
    word.erase(0, word.find_first_not_of('-'));
    const std::size_t equals = word.find('=');
    settings.push_back(
        {word.substr(0, equals), equals == std::string::npos ? "true" : word.substr(equals + 1)});
  }
  Job job;
  set_options(job, settings);
  return job;
}

}  // namespace lcdfx::test
