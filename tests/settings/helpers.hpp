#pragma once

#include <gmock/gmock.h>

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

inline Look look_with(const std::string& text) { return job_with(text).look; }

/// The message of the usage Error that `attempt` throws, or "accepted".
inline std::string refusal_of(const std::function<void()>& attempt) {
  try {
    attempt();
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), Error::Kind::kUsage) << error.what();
    return error.what();
  }
  return "accepted";
}

/// No field is at its default, except those that another excludes.
inline Look unusual_look() {
  return {.lcd = false,
          .pixels = Size{160, 90},
          .sampling = Sampling::kCorner,
          .mask = "led",
          .mask_cells = {2, 3},
          .strength = 1.0 / 3,
          .boost = 1.5,
          .blend = Blend::kSoftLight,
          .backlight = 1e-7,
          .palette = {{0, 0.1, 0.2}, {1, 1, 0}},
          .shades = 7,
          .dither = 0.2,
          .oscillation = 0.3,
          .oscillation_hertz = 2,
          .fade = {0.25, 9, {{0, 2}, {4.5, 0.4}}, 1.2, true, 2.5, Beyond::kOriginal, true},
          .night_vision = {true, {{1e-5, 2}, {20}}, 3, {0.1, 0.2, 0.3}, 0.4, 0.5, 0.6, true, true, 0.7},
          .glitch = {true, 0.8, 1.5, 0.1},
          .seed = 4294967295};
}

}  // namespace lcdfx::test
