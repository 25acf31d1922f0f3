#pragma once

#include "lcdfx/options.hpp"

// The features that other options only adjust.
namespace lcdfx::settings {

inline constexpr Prerequisite kNeedsDistance{
    "--depth or --distance",
    [](const Job& job) { return !job.depth.source.empty() || !job.look.fade.distance.empty(); }};

inline constexpr Prerequisite kNeedsDepth{"--depth",
                                          [](const Job& job) { return !job.depth.source.empty(); }};

inline constexpr Prerequisite kNeedsNightVision{
    "--night-vision or --night-vision-at",
    [](const Job& job) { return job.look.night_vision.always || !job.look.night_vision.ranges.empty(); }};

inline constexpr Prerequisite kNeedsGlitch{"--glitch", [](const Job& job) { return job.look.glitch.on; }};

inline constexpr Prerequisite kNeedsPalette{"--palette",
                                            [](const Job& job) { return !job.look.palette.empty(); }};

inline constexpr Prerequisite kNeedsOscillation{"--oscillate",
                                                [](const Job& job) { return job.look.oscillation > 0; }};

}  // namespace lcdfx::settings
