#pragma once

#include <gmock/gmock.h>

#include "support/job_text.hpp"

namespace lcdfx::test {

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
