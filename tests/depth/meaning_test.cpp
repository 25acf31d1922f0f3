#include <fmt/core.h>

#include <cmath>

#include "fixture.hpp"

namespace lcdfx::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

double grey_ramp(int x, int y, int /*frame*/) { return x * 3 + y; }
double level_ramp(int x, int y, int frame) { return grey_ramp(x, y, frame) / 255; }

class DepthMeaning : public DepthTest {
 protected:
  std::string picture(int white, const Pattern& pattern, Size size = kMapSize) {
    return scratch_.write("map.pgm", pgm(size, white, pattern));
  }

  /// One row of floats.
  std::string floats(const std::vector<float>& values) {
    const std::string raw(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float));
    return scratch_.write("map.pfm", fmt::format("Pf\n{} 1\n-1.0\n", values.size()) + raw);
  }
};

TEST_F(DepthMeaning, GreyIsReadByItsOwnRangeInAnyLayout) {
  const std::vector<std::string> layouts{"yuv420p", "yuv420p10le", "yuv444p16be", "nv12",     "uyvy422",
                                         "bgra",    "gbrp",        "rgb48be",     "gray10le", "ya8"};
  Arguments command{"-i", picture(255, grey_ramp)};
  for (const std::string& layout : layouts) {
    command = command + words("-c:v rawvideo -pix_fmt " + layout) + Arguments{scratch_ / (layout + ".nut")};
  }
  ffmpeg(command);
  for (const std::string& layout : layouts) {
    EXPECT_LT(worst_error(first_map(scratch_ / (layout + ".nut")).map, level_ramp), 1.1 / 255) << layout;
  }
}

TEST_F(DepthMeaning, APaletteAndSingleBitsAreRead) {
  const auto halves = [](int x, int, int) { return x < 32 ? 0 : 1; };
  ffmpeg({"-i", picture(255, [&](int x, int y, int) { return 255 * halves(x, y, 0); }), "-pix_fmt", "pal8",
          scratch_ / "palette.png", "-pix_fmt", "monob", scratch_ / "bits.png", scratch_ / "bits.pbm"});
  for (const char* name : {"palette.png", "bits.png", "bits.pbm"})
    EXPECT_LT(worst_error(first_map(scratch_ / name).map, halves), 0.02) << name;
}

TEST_F(DepthMeaning, InverseGreyIsBrightWhereNear) {
  settings_.kind = DepthKind::kInverse;
  for (const int white : {255, 65535}) {
    const depth::HeldMap held =
        first_map(picture(white, [&](int x, int y, int) { return grey_ramp(x, y, 0) * (white / 255.0); }));
    EXPECT_LT(worst_error(held.map, [](int x, int y, int) { return 1 - level_ramp(x, y, 0); }), 1e-6);
    EXPECT_EQ(held.map.near, 0);
    EXPECT_EQ(held.map.far, 1);
  }
  settings_.unit_metres = 0.001;
  EXPECT_THAT(refusal(scratch_ / "map.pgm"), HasSubstr("--depth-unit"));
}

TEST_F(DepthMeaning, SixteenBitsAreMillimetresWithHolesLeftOutOfThePercentiles) {
  const auto millimetres = [](int x, int, int) { return x > 100 ? 0 : 1000 + 10 * x; };
  const std::string path = picture(65535, millimetres, {192, 108});
  const depth::HeldMap held = first_map(path);
  EXPECT_NEAR(distance_at(held.map, 50, 3), 1.5, 1e-6);
  EXPECT_EQ(distance_at(held.map, 101, 3), INFINITY);
  EXPECT_FLOAT_EQ(held.map.near, 1.2F);
  EXPECT_FLOAT_EQ(held.map.far, 1.7F);
  EXPECT_THAT(open(path)->description(), HasSubstr("(millimetres), --near 1.2 --far 1.7"));

  settings_.unit_metres = 0.0002;
  EXPECT_NEAR(distance_at(first_map(path).map, 50, 3), 0.3, 1e-6);
}

TEST_F(DepthMeaning, PercentilesComeFromAllOverTheMap) {
  const auto receding = [](int, int, int frame) { return 1000 + 100 * frame; };
  const std::string raw = raw_frames<std::uint16_t>(kMapSize, 50, receding);
  const depth::HeldMap held = first_map(encode("map.mkv", raw, "-pix_fmt gray16 -r 10", "-c:v ffv1"));
  EXPECT_LE(held.map.near, 2);
  EXPECT_FLOAT_EQ(held.map.far, 4);
}

TEST_F(DepthMeaning, OneEndGivenAloneNeverReversesTheFade) {
  const std::string path = picture(65535, [](int x, int, int) { return 1000 + 10 * x; });
  fade_.near = 5;
  EXPECT_GT(first_map(path).map.far, 5);
  fade_ = {.far = 0.5};
  EXPECT_LT(first_map(path).map.near, 0.5);
}

TEST_F(DepthMeaning, AMapOfOnlyHolesNeedsBothEnds) {
  const std::string path = picture(65535, [](int, int, int) { return 0; });
  EXPECT_THAT(refusal(path), HasSubstr("give --near and --far"));
  fade_ = {.near = 1, .far = 2};
  EXPECT_EQ(refusal(path), "no error");
}

TEST_F(DepthMeaning, MetresOnARelativeMapAreReported) {
  fade_ = {.near = 3, .far = 8};
  open(picture(255, grey_ramp));
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("from 0 to 1, not in metres")));
}

TEST_F(DepthMeaning, FloatsAreMetresAndAreNotClipped) {
  const std::string path = floats({0.25F, 80, 0, -1, NAN, INFINITY});
  EXPECT_THAT(distances_of(first_map(path).map),
              ElementsAre(0.25, 80, INFINITY, INFINITY, INFINITY, INFINITY));
  settings_.kind = DepthKind::kInverse;
  EXPECT_THAT(distances_of(first_map(path).map),
              ElementsAre(4, testing::DoubleNear(0.0125, 1e-8), INFINITY, INFINITY, INFINITY, INFINITY));
}

TEST_F(DepthMeaning, ZBuffersAreMadeLinear) {
  // A point at d of the way to the far plane has z = (1 - 0.001 / d) / 0.999.
  const auto near_to = [](double value) { return testing::DoubleNear(value, value / 1000); };
  settings_.kind = DepthKind::kZBuffer;
  EXPECT_THAT(distances_of(first_map(floats({0, 0.9F / 0.999F, 1})).map),
              ElementsAre(near_to(0.001), near_to(0.01), INFINITY));
  settings_.kind = DepthKind::kReversedZ;
  settings_.unit_metres = 200;
  EXPECT_THAT(distances_of(first_map(floats({1, 0.099F / 0.999F, 0})).map),
              ElementsAre(near_to(0.2), near_to(2), INFINITY));
}

TEST_F(DepthMeaning, AMapIsTurnedWithItsVideoByItsShape) {
  video_.conformance = {.orientation = {.transposed = true, .mirrored = true}, .size = {72, 128}};
  const depth::HeldMap turned = first_map(picture(255, grey_ramp));
  ASSERT_EQ(depth::size_of(turned.map), (Size{36, 64}));
  EXPECT_LT(worst_error(turned.map, [](int x, int y, int) { return level_ramp(y, 35 - x, 0); }), 1e-6);
  EXPECT_LT(worst_error(first_map(picture(255, grey_ramp, {36, 64})).map, level_ramp), 1e-6);
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(DepthMeaning, OnlyASensorsMapFollowsAHalfTurn) {
  video_.conformance.orientation = {.mirrored = true, .flipped = true};
  EXPECT_LT(worst_error(first_map(picture(255, grey_ramp)).map, level_ramp), 1e-6);
  const depth::HeldMap sensed =
      first_map(picture(65535, [](int x, int y, int) { return 1000 + x + 100 * y; }));
  EXPECT_NEAR(distance_at(sensed.map, 63, 35), 1, 1e-6);
}

TEST_F(DepthMeaning, AShapeThatDoesNotFitIsReported) {
  open(picture(255, grey_ramp, {40, 40}));
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("is 40x40 but the picture is 128x72")));
  EXPECT_THAT(refusal(picture(255, grey_ramp, {36, 64})), HasSubstr("turn the map"));
}

TEST_F(DepthMeaning, BadFilesAreNamed) {
  EXPECT_THAT(refusal(scratch_ / "absent.mkv"), HasSubstr("absent.mkv: No such file"));
  EXPECT_THAT(refusal(scratch_.write("empty.png", "")), HasSubstr("empty.png: the file is empty"));
  EXPECT_THAT(refusal(scratch_.write("words.mp4", "not a film")), HasSubstr("words.mp4: "));
  EXPECT_THAT(refusal(picture(255, grey_ramp, {16385, 1})), HasSubstr("past the limit"));
}

}  // namespace
}  // namespace lcdfx::test
