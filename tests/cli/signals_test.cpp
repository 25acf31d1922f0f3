#include <sys/wait.h>

#include <csignal>

#include "program.hpp"

namespace lcdfx::test {
namespace {

class Signals : public Program {
 protected:
  /// Far more than the pipe and the queues hold, so some frames are through when it returns.
  void feed() {
    input.close_reading_end();
    input.write(y4m_clip(300));
  }

  [[nodiscard]] std::size_t frames_in(const std::string& name) const {
    return ffmpeg(Arguments{"-i", scratch / name} + words("-s 1x1 -pix_fmt gray -f rawvideo -")).size();
  }

  Pipe input;
};

class FirstSignal : public Signals, public testing::WithParamInterface<int> {};

TEST_P(FirstSignal, FinishesAPlayableFileBesideAnOlderOne) {
  // A hang-up that the test's own parent ignores would be ignored by the program too.
  std::signal(SIGHUP, SIG_DFL);
  scratch.write("out.mp4", "older");
  Process process(command(words("- out.mp4 -y")), input.reading_end());
  feed();
  process.signal(GetParam());
  const Outcome outcome = process.wait();

  EXPECT_EQ(outcome.status, 128 + GetParam());
  EXPECT_EQ(read_file(scratch / "out.mp4"), "older");
  std::vector<std::string> names = scratch.names();
  std::erase(names, "in.y4m");
  std::erase(names, "out.mp4");
  ASSERT_EQ(names.size(), 1) << outcome.err;
  EXPECT_THAT(outcome.err, testing::HasSubstr("interrupted after " + std::to_string(frames_in(names[0])) +
                                              " frames; what was done is in " + names[0]));
}

INSTANTIATE_TEST_SUITE_P(Each, FirstSignal, testing::Values(SIGINT, SIGTERM, SIGHUP));

TEST_F(Signals, TheSecondStopsAStuckJobAndLeavesNothing) {
  // Its messages go to a pipe that is full, so the job cannot end by itself.
  const Pipe full;
  full.write(std::string(fcntl(full.writing_end(), F_GETPIPE_SZ), '.'));
  Process process(command(words("in.y4m out.mp4"), "exec 2>&1;"), -1, full.writing_end());
  ASSERT_TRUE(eventually([&] { return scratch.names().size() > 1; }));
  ASSERT_TRUE(eventually([&] {
    process.signal(SIGTERM);
    siginfo_t ended{};
    waitid(P_PID, process.pid(), &ended, WEXITED | WNOHANG | WNOWAIT);
    return ended.si_pid != 0;
  }));
  EXPECT_EQ(process.wait().status, 128 + SIGTERM);
  EXPECT_THAT(scratch.names(), testing::ElementsAre("in.y4m"));
}

TEST_F(Signals, AHangUpUnderNohupChangesNothing) {
  Process process(command(words("- out.mkv"), "trap '' HUP;"), input.reading_end());
  feed();
  process.signal(SIGHUP);
  input.close_writing_end();
  EXPECT_EQ(process.wait().status, 0);
  EXPECT_EQ(frames_in("out.mkv"), 300);
}

TEST_F(Signals, AClosedPipeEndsTheRunQuietly) {
  Pipe output;
  output.close_reading_end();
  for (const char* arguments : {"in.y4m - -q", "--help"}) {
    const Outcome outcome = Process(command(words(arguments)), -1, output.writing_end()).wait();
    EXPECT_EQ(outcome.status, 0) << arguments;
    EXPECT_EQ(outcome.err, "");
  }
}

TEST_F(Signals, AFileSizeLimitIsAnErrorThatLeavesNothing) {
  const Outcome outcome = run_program(command(words("in.y4m out.y4m -q"), "ulimit -f 8;"));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, testing::StartsWith("lcdfx: out.y4m: "));
  EXPECT_THAT(scratch.names(), testing::ElementsAre("in.y4m"));
}

}  // namespace
}  // namespace lcdfx::test
