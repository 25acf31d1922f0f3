#pragma once

#include <gmock/gmock.h>

#include "lcdfx/job.hpp"
#include "support/probe.hpp"
#include "support/process.hpp"

// Small clips whose content can be checked by value, and fixtures that filter them.
namespace lcdfx::test {

/// Large enough for every decoder of a GPU.
inline constexpr Size kClipSize{192, 144};

// Each of these is an input for the ffmpeg program, two seconds long, and ends in a space.

/// 30 frames a second, each a flat grey that tells its number.
std::string counting(Size size = kClipSize);
/// Silent but for a short tone at 1 s, where frame 30 is.
std::string beep();
/// 30 frames a second of colour and motion.
std::string moving();
/// Red, green, blue and white quarters in reading order, as kQuarters has them. Three frames of RGB.
std::string quarters(Size size = kClipSize);

inline constexpr std::array<Rgb, 4> kQuarters{{{200, 40, 40}, {40, 180, 60}, {40, 60, 200}, {220, 220, 220}}};

/// The numbers that the frames of `counting` show.
std::vector<int> numbers_in(const Probe& file);
/// From `first` up to, but not including, `end`.
std::vector<int> numbers(int first, int end);

/// How late each beep is against the frame that it belongs to, in seconds.
std::vector<double> sound_lags(const Probe& file, int track = 0);

/// The largest error in the middle of the quarters, which stand in this order.
double quarters_error(const DecodedFrame& frame, std::array<int, 4> order = {0, 1, 2, 3});

class ClipTest : public testing::Test {
 protected:
  /// Runs the ffmpeg program, and returns the path of what it wrote. Words may name files in the scratch
  /// folder.
  std::string make(const std::string& name, const std::string& arguments);

  /// Options are written "name=value switch". Files are named within the scratch folder.
  [[nodiscard]] Job job(const std::string& input, const std::string& output,
                        const std::string& options = "") const;

  /// Keeps what the job says in `messages_`.
  [[nodiscard]] Observer observer();

  /// Runs a job without a mask, so that colours come through, and reads its output back. An older one is
  /// replaced.
  Probe filter(const std::string& input, const std::string& output, const std::string& options = "");

  /// The message of the Error that the job throws.
  std::string refusal(const Job& refused);

  Scratch scratch_;
  lcdfx::BackendChoice backend_ = lcdfx::BackendChoice::kCpu;
  std::vector<std::string> messages_;
  Report report_;
};

/// A suite that LCDFX_ON_CPU_AND_CUDA runs twice.
class ClipTestOnBoth : public ClipTest, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override;
};

/// The prefix starts the name of each test.
#define LCDFX_ON_CPU_AND_CUDA(Prefix, Suite)                                \
  INSTANTIATE_TEST_SUITE_P(Prefix, Suite, ::testing::Values("cpu", "cuda"), \
                           [](const auto& instance) { return instance.param; })

}  // namespace lcdfx::test
