#pragma once

#include <cstdint>

#include "lcdfx/job.hpp"
#include "settings/codec.hpp"

// The kinds of value that many options share. No number depends on the locale.
namespace lcdfx::settings {

/// Nearly four months.
inline constexpr double kMaxSeconds = 1e7;
inline constexpr double kMaxMetres = 1e6;

Codec<bool> on_switch();

/// A switch such as --no-audio, which is on when its field is false.
Codec<bool> off_switch();

/// Any text, kept as it is. `words` are only offered for completion.
Codec<std::string> any_text(const std::string& value_name, const std::vector<std::string>& words = {});

Codec<double> number(double lowest, double highest);

inline Codec<double> amount() { return number(0, 1); }

/// Defined for int and std::uint32_t.
template <class Integer>
Codec<Integer> whole_number(Integer lowest, Integer highest);

/// Seconds, MM:SS or HH:MM:SS.
Codec<double> clock_time(double lowest_seconds = 0);

/// "12" or "12x8".
Codec<Size> two_sides(const std::string& value_name, int longest);

/// FFmpeg's "key=value:key=value".
Codec<Dictionary> dictionary();

}  // namespace lcdfx::settings
