#include <fmt/core.h>

#include "fixture.hpp"
#include "tiny_model.hpp"

namespace lcdfx::test {
namespace {

double steps_of_grey(int x, int y, int frame) { return (x - x % 4) * 3 + y + 10 * frame; }
double plain_picture(int x, int y, int frame) { return 60 + 2 * x + y + frame; }

class DepthInTheProgram : public DepthTest {
 protected:
  /// The frames that the program makes.
  std::string filtered(const std::string& input, const Arguments& options) {
    const std::string output = scratch_ / "out.y4m";
    const Outcome outcome = run_lcdfx(Arguments{input, output} + words("-y -q --backend cpu") + options);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.err, "");
    return read_file(output);
  }
};

TEST_F(DepthInTheProgram, OneMapInEachFormGivesTheSamePicture) {
  const std::string video = scratch_.write("video.y4m", y4m(kMapSize, 3, plain_picture));
  const std::string map = scratch_.write("map.y4m", y4m(kMapSize, 3, steps_of_grey));
  const std::string expected = filtered(video, {"--depth", map});
  EXPECT_TRUE(expected != filtered(video, {}));

  for (int n = 0; n < 3; ++n)
    scratch_.write(fmt::format("map{}.pgm", n + 9), pgm(kMapSize, 255, steps_of_grey, n));
  EXPECT_TRUE(filtered(video, {"--depth", scratch_ / "map%d.pgm"}) == expected);

  const std::string packed = scratch_.write(
      "packed.y4m", y4m({2 * kMapSize.width, kMapSize.height}, 3, [](int x, int y, int n) {
        return x < kMapSize.width ? steps_of_grey(x, y, n) : plain_picture(x - kMapSize.width, y, n);
      }));
  EXPECT_TRUE(filtered(packed, words("--depth left --depth-kind distance")) == expected);

  ffmpeg(Arguments{"-i", video, "-i", map} + words("-map 0 -map 1 -c copy") +
         Arguments{scratch_ / "both.nut"});
  EXPECT_TRUE(filtered(scratch_ / "both.nut", words("--depth track:1")) == expected);
}

TEST_F(DepthInTheProgram, EstimatedDepthShowsNoSeamBetweenSegments) {
  if (const std::string why = why_no_model_runs(); !why.empty()) GTEST_SKIP() << why;
  const std::string video = scratch_.write("video.y4m", y4m(kMapSize, 90, plain_picture));
  const Arguments options{"--depth", "auto", "--depth-model",
                          scratch_.write("tiny.onnx", TinyModel{}.bytes()), "--show-depth"};
  EXPECT_TRUE(filtered(video, options + words("--jobs 1")) == filtered(video, options + words("--jobs 3")));
}

}  // namespace
}  // namespace lcdfx::test
