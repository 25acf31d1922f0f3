
#include "depth/estimate/model.hpp"
#include "depth/estimate/trial_scene.hpp"
#include "fixture.hpp"
#include "tiny_model.hpp"

namespace lcdfx::test {
namespace {

using testing::HasSubstr;

constexpr Size kVideoSize{160, 88};

/// Seeded noise in 0..1 for a place and a frame.
double speckle(int x, int y, int frame) {
  std::uint32_t bits = x * 73856093U ^ y * 19349663U ^ frame * 83492791U;
  for (int round = 0; round < 2; ++round) bits = (bits ^ bits >> 15) * 0x2C1B3C6DU;
  return (bits >> 8) / 16777216.0;
}

/// A bright patterned box that crosses a dim patterned wall, three pixels a frame.
double crossing_box(int x, int y, int frame) {
  const int u = x - 3 * frame;
  if (u >= 10 && u < 50 && y >= 24 && y < 64) return 200 + 40 * speckle(u / 4, y / 4, 0);
  return 20 + 40 * speckle(x / 4, y / 4, 1);
}

/// A slow pan with noise, and a cut every 47 frames.
double busy_film(int x, int y, int frame) {
  return 20 + 180 * speckle((x + frame) / 16, y / 16, frame / 47) + 20 * speckle(x, y, frame);
}

std::vector<double> fade_of(const depth::HeldMap& held) {
  std::vector<double> fade = distances_of(held.map);
  for (double& t : fade) t = (t - held.map.near) / (held.map.far - held.map.near);
  return fade;
}

double mean_difference(const std::vector<double>& a, const std::vector<double>& b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += std::abs(a[i] - b[i]);
  return sum / static_cast<double>(a.size());
}

class DepthEstimate : public DepthTest {
 protected:
  void SetUp() override {
    if (const std::string why = why_no_model_runs(); !why.empty()) GTEST_SKIP() << why;
    settings_.kind = DepthKind::kInverse;
    use_model({.shape = {1, 3, kVideoSize.height, kVideoSize.width}});
  }

  void use_model(const TinyModel& model) { settings_.model = scratch_.write("tiny.onnx", model.bytes()); }
  void use_film(int frames, const Pattern& pattern) {
    use_video(scratch_.write("film.y4m", y4m(kVideoSize, frames, pattern)));
  }
  [[nodiscard]] depth::Model load() const { return {settings_, 16.0 / 9, {}}; }

  std::vector<depth::HeldMap> maps_of(int frames) {
    const auto source = open("auto");
    const auto cursor = source->open_cursor();
    std::vector<depth::HeldMap> maps(frames);
    for (int n = 0; n < frames; ++n) maps[n] = cursor->at(moment(n));
    return maps;
  }

  /// The film's frames as the pipeline would give them.
  std::vector<media::FramePtr> pictures() {
    media::VideoReader reader(video_.input, {});
    std::vector<media::FramePtr> frames;
    while (const media::FramePtr frame = reader.read())
      frames.push_back(media::conformed(*frame, video_.conformance));
    return frames;
  }
};

TEST_F(DepthEstimate, ColoursAreScaledAsTheModelTakesThem) {
  const double image_net = ((1 - 0.485) / 0.229 + (0.2 - 0.456) / 0.224 + (0 - 0.406) / 0.225) / 3;
  for (const auto& [input, mean] : {std::pair{ModelInput::kImageNet, image_net},
                                    {ModelInput::kZeroToOne, 0.4},
                                    {ModelInput::kZeroTo255, 102}}) {
    settings_.model_input = input;
    depth::RgbaPicture picture(kVideoSize);
    picture.row(2)[5] = {255, 51, 0, 255};
    EXPECT_NEAR(load().nearness(picture).row(2)[5], mean, 1e-5);
  }
}

TEST_F(DepthEstimate, AnyLayoutAndNumberTypeGivesTheSameMap) {
  settings_.model_input = ModelInput::kZeroTo255;
  const depth::RgbaPicture picture = depth::draw_trial_scene(kMapSize);
  for (const TinyModel& model :
       {TinyModel{}, TinyModel{.shape = {-1, 36, 64, 3}, .colour_axis = 3, .input_type = 2},
        TinyModel{.shape = {3, 36, 64}, .colour_axis = 0, .output_type = 11},
        TinyModel{.shape = {1, 1, 3, 36, 64}, .colour_axis = 2, .input_type = 10, .output_type = 10}}) {
    use_model(model);
    const depth::Field nearness = load().nearness(picture);
    ASSERT_EQ(nearness.size, kMapSize);
    for (std::size_t i = 0; i < picture.values.size(); ++i) {
      ASSERT_NEAR(nearness.values[i],
                  (picture.values[i][0] + picture.values[i][1] + picture.values[i][2]) / 3.0, 0.1);
    }
  }
}

TEST_F(DepthEstimate, OpenSidesFollowTheVideoInMultiplesOf14) {
  use_model({.shape = {-1, 3, -1, -1}});
  EXPECT_EQ(load().input_size(), (Size{336, 196}));
  EXPECT_EQ(depth::Model(settings_, 9.0 / 16, {}).input_size(), (Size{196, 336}));
}

TEST_F(DepthEstimate, AModelAndItsNegativeAreTurnedTheSameWay) {
  settings_.kind.reset();
  const depth::RgbaPicture picture = depth::draw_trial_scene(kMapSize);
  use_model({});
  const depth::Field plain = load().nearness(picture);
  use_model({.last_step = "Neg"});
  EXPECT_EQ(load().nearness(picture).values, plain.values);
  EXPECT_GT(depth::trial_score(plain), 0);
}

TEST_F(DepthEstimate, ValuesThatAreNotFiniteAndBlankPicturesGiveFiniteMaps) {
  use_model({.last_step = "Log"});
  use_film(8, [](int x, int, int frame) { return frame < 4 ? 0 : x * 1.5; });
  for (const depth::HeldMap& held : maps_of(8)) {
    for (const double t : fade_of(held)) ASSERT_TRUE(std::isfinite(t));
  }
}

TEST_F(DepthEstimate, WhatIsNotADepthModelIsNamed) {
  use_film(1, crossing_box);
  use_model({.shape = {1, 1000}});
  EXPECT_THAT(refusal("auto"), HasSubstr("its input is [1, 1000]"));
  use_model({.colour_axis = 0});
  EXPECT_THAT(refusal("auto"), HasSubstr("its output is [1, 3, 36, 64]"));
  settings_.model = scratch_.write("page.onnx", "<html>Sign in</html>");
  EXPECT_THAT(refusal("auto"), HasSubstr("page.onnx: not a single-image ONNX depth model"));
  settings_.model = scratch_ / "absent.onnx";
  EXPECT_THAT(refusal("auto"), HasSubstr("absent.onnx: No such file"));
}

TEST_F(DepthEstimate, TheRangeRunsFromNearToFarWithTheEndsAtTheirPercentiles) {
  use_film(1, [](int x, int, int) { return 50 + x; });
  const depth::HeldMap held = first_map("auto");
  EXPECT_LT(worst_error(held.map, [](int x, int, int) { return (156 - x) / 153.0; }), 0.01);
  EXPECT_NEAR(held.map.near, 0.18 / 0.96, 0.01);
  EXPECT_NEAR(held.map.far, 0.68 / 0.96, 0.01);
}

TEST_F(DepthEstimate, FramesBetweenEstimatesFollowTheMotion) {
  use_film(20, crossing_box);
  const std::vector<depth::HeldMap> maps = maps_of(20);
  for (int n = 0; n < 20; ++n) {
    // Two pixels to each side of the box's edges, which move nine between estimates.
    for (const int inside : {12, 47}) EXPECT_LT(distance_at(maps[n].map, 3 * n + inside, 44), 0.35) << n;
    for (const int outside : {7, 52}) EXPECT_GT(distance_at(maps[n].map, 3 * n + outside, 44), 0.65) << n;
  }
}

TEST_F(DepthEstimate, NoiseAndAPassingHighlightBarelyMoveTheFade) {
  use_film(60, [](int x, int y, int frame) {
    return frame == 45 && y < 12 ? 255 : 40 + x + 16 * speckle(x, y, frame);
  });
  const std::vector<depth::HeldMap> maps = maps_of(60);
  const auto lower_half = [&](int n) {
    const std::vector<double> fade = fade_of(maps[n]);
    return std::vector(fade.begin() + std::ssize(fade) / 2, fade.end());
  };
  // Unsteadied, the noise alone would move it by 0.067 a frame, and the highlight by 0.2.
  for (int n = 31; n < 60; ++n) EXPECT_LT(mean_difference(lower_half(n), lower_half(n - 1)), 0.02) << n;
}

TEST_F(DepthEstimate, NothingCarriesOverACut) {
  const Pattern before = [](int x, int, int) { return 10 + x / 2; };
  const Pattern after = [](int, int y, int) { return 70 + 2 * y; };
  use_film(1, before);
  const std::vector<double> first_shot = fade_of(first_map("auto"));
  use_film(1, after);
  const std::vector<double> second_shot = fade_of(first_map("auto"));
  use_film(20, [&](int x, int y, int frame) { return (frame < 14 ? before : after)(x, y, frame); });
  const std::vector<depth::HeldMap> maps = maps_of(20);
  for (int n = 0; n < 20; ++n)
    EXPECT_LT(mean_difference(fade_of(maps[n]), n < 14 ? first_shot : second_shot), 1e-4) << n;
}

TEST_F(DepthEstimate, AFilesMapDependsOnlyOnTheMoment) {
  constexpr int kFrames = 170;
  use_video(encode("film.mp4", raw_frames<std::uint8_t>(kVideoSize, kFrames, busy_film),
                   "-pix_fmt gray -r 30000/1001", "-pix_fmt yuv420p -preset ultrafast -g 20 -bf 2",
                   kVideoSize));
  const std::vector<depth::HeldMap> in_order = maps_of(kFrames);
  const auto source = open("auto");
  EXPECT_FALSE(source->needs().host_pictures);
  for (const std::vector<int>& visits : {std::vector{1, 46, 47, 48, 90, 169}, {83, 84, 100}, {140}}) {
    const auto cursor = source->open_cursor();
    for (const int n : visits) EXPECT_TRUE(fade_of(cursor->at(moment(n))) == fade_of(in_order[n])) << n;
  }
}

TEST_F(DepthEstimate, APipeIsEstimatedFromTheFramesItIsGiven) {
  use_film(8, crossing_box);
  const std::vector<media::FramePtr> frames = pictures();
  video_.input.path = "-";
  video_.repeatable = false;
  const auto source = open("auto");
  EXPECT_TRUE(source->needs().host_pictures);
  const auto cursor = source->open_cursor();
  for (int n = 0; n < 8; ++n) {
    const depth::HeldMap held = cursor->at({n / 30.0, n, frames[n].get()});
    EXPECT_LT(distance_at(held.map, 3 * n + 46, 44), 0.4) << n;
    EXPECT_GT(distance_at(held.map, 3 * n + 5, 44), 0.6) << n;
  }
}

TEST_F(DepthEstimate, ALiveFrameGetsTheLastMapAndTheNewOneFollows) {
  use_film(2, [](int x, int, int frame) { return frame == 0 ? 50 + x : 210 - x; });
  const std::vector<media::FramePtr> frames = pictures();
  video_.live = true;
  const auto source = open("auto");
  const auto cursor = source->open_cursor();
  double seconds = 0;
  const auto left_edge = [&] {
    return distance_at(cursor->at({seconds += 0.01, 0, frames[1].get()}).map, 0, 0);
  };
  EXPECT_GT(left_edge(), 0.9);
  EXPECT_TRUE(eventually([&] { return left_edge() < 0.1; }));
}

TEST_F(DepthEstimate, ARealModelsConventionIsFound) {
  const char* media = std::getenv("LCDFX_TEST_MEDIA");
  if (media == nullptr) GTEST_SKIP() << "LCDFX_TEST_MEDIA is not set";
  settings_ = {.model = std::string(media) + "/depth/tcmonodepth_192x320.onnx"};
  if (!std::filesystem::exists(settings_.model)) GTEST_SKIP() << "there is no " << settings_.model;
  use_video(std::string(media) + "/game.mp4");
  EXPECT_THAT(open("auto")->description(), HasSubstr("--depth-model-input 0-255 --depth-kind inverse"));
}

}  // namespace
}  // namespace lcdfx::test
