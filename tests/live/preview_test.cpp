#include <csignal>

#include "live/fixture.hpp"

namespace lcdfx::test::live {
namespace {

using testing::HasSubstr;

bool is_installed(const std::string& program) {
  return run_program({"sh", "-c", "command -v \"$0\"", program}).status == 0;
}

/// A screen of the video's own size, so that the window fills it and lies under the pointer.
class Preview : public testing::Test {
 protected:
  void SetUp() override {
    if (!is_installed("Xvfb") || !is_installed("xdotool")) GTEST_SKIP() << "needs Xvfb and xdotool";
    if (run_program({"env", "SDL_VIDEODRIVER=offscreen", built_program(), "in.mp4", "--preview"})
            .err.find("SDL2") != std::string::npos)
      GTEST_SKIP() << "built without SDL2";
    Pipe number;
    server_.emplace(words("Xvfb -displayfd 1 -screen 0 96x48x24 -nolisten tcp -noreset -extension GLX"), -1,
                    number.writing_end());
    number.close_writing_end();
    display_ = ':' + number.read_line();
    ASSERT_NE(display_, ":") << server_->err_so_far();
  }

  void TearDown() override {
    if (!server_) return;
    server_->signal(SIGTERM);
    server_->wait();
  }

  [[nodiscard]] Arguments on_screen(const Arguments& command) const {
    return Arguments{"env", "-u", "WAYLAND_DISPLAY", "DISPLAY=" + display_} + command;
  }

  void press(const std::string& keys) const {
    ASSERT_EQ(run_program(on_screen(words("xdotool " + keys))).status, 0);
  }

  /// Whether the window comes to show what lcdfx writes to a picture with these options.
  [[nodiscard]] bool comes_to_show(const std::string& input, const std::string& options) const {
    const std::string picture = scratch_ / "expected.png";
    EXPECT_EQ(run_lcdfx(Arguments{input, picture, "-y"} + words(options)).status, 0);
    const Arguments as_rgb = words("-frames:v 1 -pix_fmt rgb24 -f rawvideo -");
    const std::string expected = ffmpeg(Arguments{"-i", picture} + as_rgb);
    return eventually([&] {
      return ffmpeg(words("-f x11grab -draw_mouse 0 -probesize 32 -i " + display_) + as_rgb) == expected;
    });
  }

  [[nodiscard]] std::string make_picture(const std::string& name, const std::string& filters) const {
    ffmpeg(words("-f lavfi -i testsrc2=s=96x48," + filters + " -frames:v 1") + Arguments{scratch_ / name});
    return scratch_ / name;
  }

  Scratch scratch_;
  std::optional<Process> server_;
  std::string display_;
};

TEST_F(Preview, KeysChangeThePictureAndTheLookIsPrinted) {
  const std::string input = make_picture("in.png", "format=rgb24");
  Process lcdfx(on_screen({built_program(), input, "--preview", "--backend", "cpu"}));
  ASSERT_TRUE(comes_to_show(input, "")) << lcdfx.err_so_far();
  press("keydown a");
  ASSERT_TRUE(comes_to_show(input, "--night-vision"));
  press("keyup a key plus plus minus Down Down Down Up");
  ASSERT_TRUE(comes_to_show(input, "--cell 9 --distance 0.7"));
  press("key n q");
  const Outcome outcome = lcdfx.wait();
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("Options for this look: --cell=9 --distance=0.7 --night-vision\n"));
}

TEST_F(Preview, TunesAFadeBesideAnOutput) {
  const std::string input = make_picture("in.png", "format=rgb24");
  const std::string depth = "--depth " + make_picture("depth.png", "format=gray");
  Process lcdfx(on_screen(Arguments{built_program(), input, scratch_ / "out.png", "--preview"} +
                          words(depth + " --near 0.2 --far 0.7")));
  ASSERT_TRUE(comes_to_show(input, depth + " --near 0.2 --far 0.7")) << lcdfx.err_so_far();
  press("key Up");
  ASSERT_TRUE(comes_to_show(input, depth + " --near 0.3 --far 0.8"));
  press("key space");
  EXPECT_EQ(lcdfx.wait().status, 0);
  EXPECT_TRUE(read_file(scratch_ / "out.png") == read_file(scratch_ / "expected.png"));
}

TEST(NoDisplay, IsAnErrorBeforeAnythingIsWritten) {
  const Scratch scratch;
  const Outcome outcome = run_program(
      words("env -u DISPLAY -u WAYLAND_DISPLAY SDL_VIDEODRIVER=offscreen") +
      Arguments{built_program(), make_steps(scratch, "steps.y4m", 1, ""), scratch / "out.mp4", "--preview"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, testing::AnyOf(HasSubstr("no display"), HasSubstr("SDL2")));
  EXPECT_THAT(scratch.names(), testing::ElementsAre("steps.y4m"));
}

}  // namespace
}  // namespace lcdfx::test::live
