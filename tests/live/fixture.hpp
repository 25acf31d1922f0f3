#pragma once

#include <gmock/gmock.h>

#include <optional>

#include "support/pipe.hpp"
#include "support/process.hpp"

namespace lcdfx::test::live {

inline constexpr int kWidth = 96;
inline constexpr int kHeight = 48;
inline constexpr std::size_t kFrameBytes = kWidth * kHeight * 3 / 2;
inline constexpr const char* kY4mHeader = "YUV4MPEG2 W96 H48 F25:1 Ip A1:1 C420jpeg\n";

/// Options under which a flat picture comes out as it went in, so that its level can name it.
Arguments unchanged();

/// A flat grey frame in 4:2:0.
std::string flat_frame(int level);
inline std::string y4m_frame(int level) { return "FRAME\n" + flat_frame(level); }

/// Makes a file of flat frames with the levels 20, 30, 40 and so on, at 25 a second.
std::string make_steps(const Scratch& scratch, const std::string& name, int frames,
                       const std::string& options);

/// The level of each frame of a file.
std::vector<int> levels_in(const std::string& path);

/// One value for each stream or packet, such as `ffprobe_values(path, "v", "packet=pts_time")`.
std::vector<double> ffprobe_values(const std::string& path, const std::string& streams,
                                   const std::string& entry);

/// The first number after a key in a report.
double figure_in(const std::string& json_path, const std::string& key);

/// lcdfx with a pipe to its standard input, and one from its standard output.
struct PipedLcdfx {
  explicit PipedLcdfx(const Arguments& arguments);

  /// The next frame of YUV4MPEG. Empty at the end.
  std::string next_frame();
  /// Its first sample, or -1.
  int next_level();
  /// Ends the input and waits.
  Outcome finish();

  Pipe in, out;
  Process process;
  bool past_header = false;
};

}  // namespace lcdfx::test::live
