#include <sys/ioctl.h>

#include <nlohmann/json.hpp>

#include "program.hpp"

namespace lcdfx::test {
namespace {

using Reporting = Program;

class Terminal {
 public:
  Terminal() {
    const winsize size{.ws_row = 24, .ws_col = 72};
    if (grantpt(screen_) != 0 || unlockpt(screen_) != 0 || ioctl(screen_, TIOCSWINSZ, &size) != 0) return;
    device_ = open(ptsname(screen_), O_RDWR | O_NOCTTY | O_CLOEXEC);
  }
  ~Terminal() {
    close(device_);
    close(screen_);
  }
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;

  /// Negative when this machine has no terminals to give.
  [[nodiscard]] int device() const { return device_; }

  /// Waits until `text` has been shown.
  bool shows(const std::string& text) {
    return eventually([&] {
      std::array<char, 4096> bytes{};
      shown.append(bytes.data(), std::max<ssize_t>(read(screen_, bytes.data(), bytes.size()), 0));
      return shown.find(text) != std::string::npos;
    });
  }

  std::string shown;

 private:
  int screen_ = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
  int device_ = -1;
};

TEST_F(Reporting, ALogGetsAnOpeningLineAndASummary) {
  const Outcome outcome = lcdfx("in.y4m out.mp4 --backend cpu");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, testing::MatchesRegex("64x48 at 25 fps: rawvideo -> cpu[^\r]* -> libx264[^\r]*\n"
                                                 "Wrote out.mp4 \\([0-9]+ k?B\\): 5 frames in [^\r]*\n"));
}

TEST_F(Reporting, QuietKeepsOnlyWarningsAndVerboseAddsStageTimes) {
  EXPECT_EQ(lcdfx("in.y4m --format null -q --glitch-rate 1 --tube=false").err,
            "lcdfx: warning: --glitch-rate has no effect without --glitch\n");
  EXPECT_THAT(lcdfx("in.y4m --format null -v").err, testing::HasSubstr("Seconds at work: decode"));
  EXPECT_THAT(scratch.names(), testing::ElementsAre("in.y4m"));
}

TEST_F(Reporting, StatisticsDescribeTheRunAndReplaceEarlierOnes) {
  ASSERT_EQ(lcdfx("in.y4m --format null --stats-json stats.json").status, 0);
  ASSERT_EQ(lcdfx("in.y4m caf\xe9\".y4m --backend cpu --stats-json stats.json").status, 0);
  const auto stats = nlohmann::json::parse(read_file(scratch / "stats.json"));
  EXPECT_EQ(stats["frames"], 5);
  EXPECT_EQ(stats["width"], 64);
  EXPECT_EQ(stats["height"], 48);
  EXPECT_EQ(stats["input_fps"], 25);
  EXPECT_EQ(stats["cancelled"], false);
  EXPECT_EQ(stats["output"], "caf\uFFFD\".y4m");
  EXPECT_EQ(stats["output_bytes"], read_file(scratch / "caf\xe9\".y4m").size());
  EXPECT_TRUE(stats["stage_seconds"]["render"].is_number());
}

TEST_F(Reporting, StatisticsTakeTheirTurnOnStandardOutput) {
  const Outcome outcome = run_program(Arguments{"sh", "-c", R"(echo '['; "$@"; echo ']')", "sh"} +
                                      command(words("in.y4m --format null --stats-json -")));
  EXPECT_EQ(nlohmann::json::parse(outcome.out).at(0)["frames"], 5);
}

TEST_F(Reporting, ATerminalGetsABarThatFitsAndIsWiped) {
  Terminal terminal;
  if (terminal.device() < 0) GTEST_SKIP() << "no pseudo-terminal";
  // The output is larger than any pipe, so the job cannot end until it is read.
  scratch.write("long.y4m", y4m_clip(1000));
  Pipe output;
  Process process(command(words("long.y4m -"), "export TERM=xterm; exec 2>&0;"), terminal.device(),
                  output.writing_end());
  output.close_writing_end();
  ASSERT_TRUE(terminal.shows(" left"));
  Process({"cat"}, output.reading_end()).wait();
  ASSERT_TRUE(terminal.shows("frames in"));
  EXPECT_EQ(process.wait().status, 0);
  EXPECT_THAT(terminal.shown,
              testing::ContainsRegex(
                  "\r\x1b\\[K\\[[#-]{20}\\] +[0-9]+%  [0-9]+ frames?, [0-9.]+ fps, [0-9:]+ left\r"));
  EXPECT_THAT(terminal.shown, testing::HasSubstr("\r\x1b[KWrote standard output"));
}

TEST_F(Reporting, VideoIsNotWrittenToATerminal) {
  const Terminal terminal;
  if (terminal.device() < 0) GTEST_SKIP() << "no pseudo-terminal";
  const Outcome outcome = Process(command(words("in.y4m -")), -1, terminal.device()).wait();
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, testing::HasSubstr("is a terminal"));
}

TEST_F(Reporting, InfoListsWhatOpens) {
  const Outcome outcome = lcdfx("info");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, testing::ContainsRegex("\nCPU: [0-9]+ core.*\nGPU.*\n  ffv1 +works\n"));
}

}  // namespace
}  // namespace lcdfx::test
