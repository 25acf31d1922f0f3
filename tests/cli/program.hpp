#pragma once

#include <fcntl.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <algorithm>

#include "support/pipe.hpp"
#include "support/process.hpp"

namespace lcdfx::test {

/// An uncompressed clip of 64x48 at 25 frames a second, whose frames differ.
inline std::string y4m_clip(int frames) {
  std::string clip = "YUV4MPEG2 W64 H48 F25:1 Ip A1:1 C420jpeg\n";
  for (int frame = 0; frame < frames; ++frame) {
    clip += "FRAME\n" + std::string(64UL * 48, static_cast<char>(60 + frame % 60)) +
            std::string(64UL * 24, '\x80');
  }
  return clip;
}

inline std::ptrdiff_t line_count(const std::string& text) { return std::ranges::count(text, '\n'); }

/// Runs the real program in a folder of its own, which holds the 5 frames of in.y4m.
class Program : public testing::Test {
 protected:
  Program() { scratch.write("in.y4m", y4m_clip(5)); }

  /// `before` is shell code that prepares the process, such as "exec 2>&1;".
  [[nodiscard]] Arguments command(const Arguments& arguments, const std::string& before = "") const {
    return Arguments{"sh", "-c", before + R"(cd "$0" && exec "$@")", scratch.folder(), built_program()} +
           arguments;
  }

  [[nodiscard]] Outcome lcdfx(const std::string& arguments) const {
    return run_program(command(words(arguments)));
  }

  /// One line, the status, and nothing new in the folder.
  void expect_refusal(const std::string& arguments, int status, const std::string& message) const {
    SCOPED_TRACE(arguments);
    const std::vector<std::string> before = scratch.names();
    const Outcome outcome = lcdfx(arguments);
    EXPECT_EQ(outcome.status, status);
    EXPECT_THAT(outcome.err, testing::AllOf(testing::StartsWith("lcdfx: "), testing::HasSubstr(message)));
    EXPECT_EQ(line_count(outcome.err), 1) << outcome.err;
    EXPECT_EQ(outcome.out, "");
    EXPECT_EQ(scratch.names(), before);
  }

  Scratch scratch;
};

}  // namespace lcdfx::test
