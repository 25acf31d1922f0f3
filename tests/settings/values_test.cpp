#include <cmath>
#include <set>

#include "helpers.hpp"

namespace lcdfx::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

std::string refusal_of_settings(const std::string& text) {
  return refusal_of([&] { validate(job_with(text)); });
}

TEST(Options, EachLookOptionSetsItsOwnField) {
  EXPECT_EQ(
      look_with("no-lcd pixels=160x90 sample=corner mask=led mask-cells=2x3 strength=0.3333333333333333 "
                "boost=1.5 blend=soft-light backlight=1e-7 palette=0/0.1/0.2,#FFff00 shades=7 dither=.2 "
                "oscillate=0.3 oscillate-rate=2 near=0.25 far=9 distance=0:2,4.5:0.4 screen-width=1.2 "
                "fade-curve=smooth,2.5 beyond=original show-depth night-vision-at=0.00001-2,20- "
                "night-vision gain=3 tint=0.1,0.2,0.3 grain=0.4 halo=0.5 vignette=0.6 tube "
                "soft-highlights ir-lamp=0.7 glitch glitch-amount=0.8 glitch-rate=1.5 glitch-length=0.1 "
                "seed=4294967295"),
      unusual_look());
}

TEST(Options, EachJobOptionSetsItsOwnField) {
  const Job job = job_with(
      "input=a,b.mp4 input-format=v4l2 input-options=a=1:B=2 video-track=1 start=1:02:03.5 duration=1:30 "
      "realtime depth=auto depth-kind=reversed-z depth-unit=1/5000 depth-model=m.onnx output=o.mkv "
      "format=nut "
      "codec=hevc quality=high encoder-options=crf=3 pix-fmt=yuv444p no-audio overwrite backend=cuda gpu=2,0 "
      "jobs=3");
  EXPECT_EQ(job.input, (InputSettings{"a,b.mp4", "v4l2", {{"a", "1"}, {"B", "2"}}, 1, 3723.5, 90, true}));
  EXPECT_EQ(job.depth, (DepthSettings{"auto", DepthKind::kReversedZ, 0.0002, "m.onnx"}));
  EXPECT_EQ(job.output,
            (OutputSettings{"o.mkv", "nut", "hevc", Quality::kHigh, {{"crf", "3"}}, "yuv444p", false, true}));
  EXPECT_EQ(job.backend, BackendChoice::kCuda);
  EXPECT_THAT(job.gpus, ElementsAre(2, 0));
  EXPECT_EQ(job.jobs, 3);
}

TEST(Options, WordsAndShortFormsHaveTheirValues) {
  EXPECT_EQ(look_with("cell=12").cell, (Size{12, 12}));
  EXPECT_EQ(look_with("cell=16384X1").cell, (Size{16384, 1}));
  EXPECT_THAT(look_with("distance=0.75").fade.distance, ElementsAre(DistanceKeyframe{0, 0.75}));
  EXPECT_THAT(look_with("night-vision-at=-8,1:20-1:00:00").night_vision.ranges,
              ElementsAre(TimeRange{0, 8}, TimeRange{80, 3600}));
  EXPECT_EQ(look_with("tint=white tint=green").night_vision.tint, (Colour{0.6, 1, 0.6}));
  EXPECT_EQ(look_with("tint=#3300ff").night_vision.tint, (Colour{0.2, 0, 1}));
  EXPECT_EQ(look_with("fade-curve=smooth fade-curve=2").fade, Fade{.exponent = 2});
  EXPECT_EQ(job_with("depth-unit=cm").depth.unit_metres, 0.01);
  EXPECT_EQ(job_with("boost=2 boost=auto tube tube=false no-lcd no-lcd=false palette=amber palette=none"),
            Job());
}

TEST(Options, QuotesAndEscapesLetAValueHoldSeparators) {
  EXPECT_EQ(job_with(R"(encoder-options=x264-params='ref=2:bframes=0':title=a\:b)").output.encoder_options,
            (Dictionary{{"x264-params", "ref=2:bframes=0"}, {"title", "a:b"}}));
}

TEST(Options, BadValuesAreRefusedByName) {
  std::istringstream bad(
      "cell=0 cell=16385 cell=12x cell=x12 cell=1x2x3 cell=1.5 cell=12,5 cell=-3 cell=99999999999999999999 "
      "mask-cells=1025 strength=1.01 strength=-0.1 strength=nan strength=0,5 strength=50% strength= "
      "boost=8.1 "
      "boost=inf near=-1 far=1e999 gain=0 shades=1 shades=65 seed=-1 seed=4294967296 glitch-rate=2.1 jobs=0 "
      "jobs=257 gpu=0,0 gpu=0, start=-1 start=1:60 start=1.5:00 start=-0:30 start=1:2:3:4 start=1: "
      "duration=0 "
      "distance=0,75 distance=4:1,2:1 distance=1:1,1:2 distance=0:-1 distance=1:30:2 night-vision-at=5 "
      "night-vision-at=10-5 night-vision-at=5-5 night-vision-at=- night-vision-at=5-inf night-vision-at=1-2, "
      "tint=1,1 tint=255,0,0 palette=#000000 palette=#00000g,#ffffff palette=#000,#fff fade-curve=0 tube=yes "
      "depth-unit=1/0 depth-unit=0 encoder-options=crf mask=. "
      "palette=000000,111111,222222,333333,444444,555555,666666,777777,888888");
  for (std::string setting; bad >> setting;) {
    const std::size_t equals = setting.find('=');
    EXPECT_THAT(refusal_of_settings(setting),
                AllOf(StartsWith("--" + setting.substr(0, equals) + ": expected "),
                      HasSubstr("not '" + setting.substr(equals + 1) + "'")));
  }
}

TEST(Options, ASlipGetsTheNearestName) {
  EXPECT_THAT(refusal_of_settings("strenght=1"), EndsWith("did you mean --strength?"));
  EXPECT_THAT(refusal_of_settings("night_vision"), EndsWith("did you mean --night-vision?"));
  EXPECT_THAT(refusal_of_settings("lamp=1"), EndsWith("did you mean --ir-lamp?"));
  EXPECT_THAT(refusal_of_settings("mask=pentil"), EndsWith("did you mean pentile?"));
  EXPECT_THAT(refusal_of_settings("sample=Centre"), EndsWith("did you mean center?"));
  EXPECT_EQ(refusal_of_settings("xylophone=1"), "--xylophone: no such option");
}

TEST(Options, ALaterSettingClearsWhatWouldHideIt) {
  Job job = job_with("pixels=160x90 night-vision");
  set_options(job, {{"cell", "8"}, {"night-vision-at", "5-"}});
  EXPECT_EQ(job.look, (Look{.cell = Size{8, 8}, .night_vision = {.ranges = {{5}}}}));
  set_option(job, "pixels", "4x3");
  EXPECT_EQ(job.look.cell, std::nullopt);
}

TEST(Options, ContradictionsAreRefused) {
  for (const auto& [settings, other] :
       std::vector<std::pair<std::string, std::string>>{{"pixels=4x3 cell=8", "--pixels"},
                                                        {"cell=8 pixels=4x3", "--cell"},
                                                        {"depth=d.png distance=1", "--distance"},
                                                        {"screen-width=1", "--distance"},
                                                        {"depth=d.png depth-model=m.onnx", "--depth auto"},
                                                        {"no-lcd", "--night-vision"},
                                                        {"show-depth", "--depth"},
                                                        {"gpu=0 backend=cpu", "--backend cpu"}}) {
    EXPECT_THAT(refusal_of_settings(settings), HasSubstr(other)) << settings;
  }
  EXPECT_EQ(refusal_of_settings("cell=auto pixels=4x3 no-lcd night-vision-at=1- distance=1 screen-width=1"),
            "accepted");
  EXPECT_NO_THROW(validate(look_with("show-depth")));
}

TEST(Options, ValidationCatchesWhatALibraryUserWritesDirectly) {
  const auto refusal_of_look = [](const Look& look) { return refusal_of([&] { validate(look); }); };
  EXPECT_EQ(refusal_of_look(unusual_look()), "accepted");
  EXPECT_THAT(refusal_of_look({.cell = Size{0, 4}}), StartsWith("--cell:"));
  EXPECT_THAT(refusal_of_look({.sampling = static_cast<Sampling>(9)}), StartsWith("--sample:"));
  EXPECT_THAT(refusal_of_look({.strength = std::nan("")}), StartsWith("--strength:"));
  EXPECT_THAT(refusal_of_look({.palette = {{0, 0, 0}, {std::nan(""), 2, -1}}}), StartsWith("--palette:"));
  EXPECT_THAT(refusal_of_look({.fade = {.distance = {{2, 1}, {1, 1}}}}), StartsWith("--distance:"));
  EXPECT_THAT(refusal_of_look({.night_vision = {.ranges = {{-1, 5}}}}), StartsWith("--night-vision-at:"));
}

TEST(Options, TheTableIsWellFormed) {
  std::set<std::string> names;
  for (const Option& option : options()) {
    EXPECT_TRUE(names.insert(option.name).second) << option.name;
    EXPECT_FALSE(option.help.empty()) << option.name;
    Job job;
    option.set(job, option.get(job));
    EXPECT_EQ(job, Job()) << option.name;
    for (const std::string& word : option.words) {
      option.set(job, word);
      EXPECT_EQ(option.get(job), word);
    }
    EXPECT_TRUE(option.in_preset || job.look == Look()) << option.name;
  }
}

}  // namespace
}  // namespace lcdfx::test
