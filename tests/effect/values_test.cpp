// Values worked out on paper, which owe nothing to the reference.

#include "effect/made_up.hpp"
#include "effect/planner.hpp"
#include "effect/render.hpp"

namespace lcdfx::test {
namespace {

using Codes = std::array<int, 3>;

Codes codes_of(const Picture& picture, int x, int y) {
  return {picture.code(0, x, y), picture.code(1, x, y), picture.code(2, x, y)};
}

Picture flat_rgb(Codes codes) {
  return flat(Picture({12, 12}), {codes[0] / 255.0, codes[1] / 255.0, codes[2] / 255.0});
}

const Look kTutorial{.cell = Size{6, 6}, .sampling = Sampling::kCorner, .strength = 1, .boost = 1};

class OnPaper : public BackendTest {
 protected:
  static Picture drawn(const Look& look, const Picture& source, double seconds = 0) {
    const Picture blank(source.size(), source.format(), source.colour());
    return render(GetParam(),
                  {.look = look, .shots = {{.source = source, .seconds = seconds}}, .target = blank})
        .at(0);
  }
};

LCDFX_ON_EVERY_BACKEND(OnPaper);

TEST(DefaultCell, IsAMultipleOfSixForAboutNinetyRows) {
  EXPECT_EQ(effect::default_cell({1, 1}), (Size{6, 6}));
  EXPECT_EQ(effect::default_cell({1280, 720}), (Size{6, 6}));
  EXPECT_EQ(effect::default_cell({1920, 1080}), (Size{12, 12}));
  EXPECT_EQ(effect::default_cell({1080, 1920}), (Size{12, 12}));
  EXPECT_EQ(effect::default_cell({3840, 2160}), (Size{24, 24}));
}

TEST_P(OnPaper, TheSnapLandsOnTheTopRightCorner) {
  Picture ramps({12, 12});
  paint(ramps, [](int x, int y) { return Colour{x * 20 / 255.0, y * 20 / 255.0, 0}; });
  Look look{.pixels = Size{3, 3}, .sampling = Sampling::kCorner, .mask = "none"};
  // The middle cell's corner is at (8, 4): between columns 7 and 8, and rows 3 and 4.
  const Picture corners = drawn(look, ramps);
  EXPECT_EQ(codes_of(corners, 4, 4), (Codes{150, 70, 0}));
  EXPECT_EQ(codes_of(corners, 7, 7), (Codes{150, 70, 0}));
  EXPECT_EQ(codes_of(corners, 8, 3), (Codes{220, 0, 0}));
  for (const Sampling sampling : {Sampling::kCenter, Sampling::kMean}) {
    look.sampling = sampling;
    EXPECT_EQ(codes_of(drawn(look, ramps), 4, 7), (Codes{110, 110, 0}));
  }
}

TEST_P(OnPaper, TheMaskMultiplies) {
  for (const Codes a : {Codes{200, 100, 50}, Codes{255, 255, 255}}) {
    const Picture out = drawn(kTutorial, flat_rgb(a));
    for_each_pixel(out.size(), [&](int x, int y) {
      Codes expected{};
      if (y % 6 < 5) expected[x % 6 / 2] = a[x % 6 / 2];
      EXPECT_EQ(codes_of(out, x, y), expected) << x << ", " << y;
    });
  }
}

TEST_P(OnPaper, TheDefaultBoostAndItsSoftening) {
  // 5/18 of a channel is lit, the rest is 0.25: boost = (5/18 + 13/18 * 0.25^2.2)^(-1/2.2) = 1.698.
  EXPECT_EQ(codes_of(drawn({}, flat_rgb({100, 100, 100})), 0, 0), (Codes{170, 42, 42}));
  // On white k = 0.3, and an unlit stripe is (1 + 0.3 * (0.4245 - 1)) / (1 + 0.3 * 0.698) = 0.684.
  EXPECT_EQ(codes_of(drawn({}, flat_rgb({255, 255, 255})), 2, 0), (Codes{174, 255, 174}));
}

TEST_P(OnPaper, TheFadeRunsFromHalfAMetreToOne) {
  Look look = kTutorial;
  look.fade.distance = {{0, 0}, {8, 2}};
  const auto red_stripe_at = [&](double metres) {
    return codes_of(drawn(look, flat_rgb({200, 100, 50}), 4 * metres), 0, 0);
  };
  EXPECT_EQ(red_stripe_at(0.2), (Codes{200, 0, 0}));
  EXPECT_EQ(red_stripe_at(0.5), (Codes{200, 0, 0}));
  EXPECT_EQ(red_stripe_at(0.75), (Codes{200, 50, 25}));
  EXPECT_EQ(red_stripe_at(1), (Codes{200, 100, 50}));
  EXPECT_EQ(red_stripe_at(3), (Codes{200, 100, 50}));
}

TEST_P(OnPaper, APanelsCornersLieFartherAway) {
  // Pixels are 0.1 m wide, so the corner is 0.3 m across and 0.4 m up: 1.3 m from a viewer at 1.2 m.
  const Look look{
      .fade = {.near = 1.2, .far = 1.7, .distance = {{0, 1.2}}, .screen_width_metres = 0.7, .show = true}};
  const Picture out = drawn(look, flat(Picture({7, 9}), {0, 1, 0}));
  EXPECT_EQ(codes_of(out, 3, 4), (Codes{0, 0, 0}));
  EXPECT_EQ(codes_of(out, 0, 0), (Codes{51, 51, 51}));
}

TEST_P(OnPaper, NightVisionIsGreyTimesTintTimesGain) {
  Look look{.lcd = false, .night_vision = {.always = true, .gain = 10}};
  EXPECT_EQ(codes_of(drawn(look, flat_rgb({30, 20, 10})), 5, 5), (Codes{120, 200, 120}));
  EXPECT_EQ(codes_of(drawn(look, flat_rgb({42, 42, 42})), 5, 5), (Codes{252, 255, 252}));
  EXPECT_EQ(codes_of(drawn(look, flat_rgb({43, 43, 43})), 5, 5), (Codes{255, 255, 255}));

  // Automatic gain brings grey to 0.4, which is code 102, as far as a gain of 1 to 10 can.
  look.night_vision.gain.reset();
  EXPECT_EQ(codes_of(drawn(look, flat_rgb({5, 5, 5})), 5, 5), (Codes{30, 50, 30}));
  EXPECT_EQ(codes_of(drawn(look, flat_rgb({60, 40, 20})), 5, 5), (Codes{61, 102, 61}));
  EXPECT_EQ(codes_of(drawn(look, flat_rgb({200, 200, 200})), 5, 5), (Codes{120, 200, 120}));
}

TEST_P(OnPaper, StudioRangeRed) {
  const Scene scene{.look = {.mask = "none"},
                    .shots = {{flat_rgb({255, 0, 0})}},
                    .target = Picture({12, 12}, PixelFormat::nv12())};
  EXPECT_EQ(codes_of(render(GetParam(), scene).at(0), 0, 0), (Codes{63, 102, 240}));
}

TEST_P(OnPaper, HdrNightVisionStopsAtReferenceWhite) {
  // 203 nits are 58% of PQ's range and 75% of HLG's.
  const Look look{.lcd = false, .night_vision = {.always = true, .gain = 10}};
  for (const auto& [transfer, white] : {std::pair{Transfer::kPq, 573}, {Transfer::kHlg, 721}}) {
    const Picture source =
        flat(Picture({2, 2}, PixelFormat::p010(), {Matrix::kBt2020, false, transfer}), {1, 1, 1});
    EXPECT_EQ(codes_of(drawn(look, source), 0, 0), (Codes{white, 512, 512}));
  }
}

TEST_P(OnPaper, NoSubpixelPassesTheVideosPeak) {
  // 1,000 nits are 75.18% of PQ's range.
  const Picture blank({12, 12}, {.rgb = true, .bits = 10}, {.transfer = Transfer::kPq});
  for (const double signal : {0.74, 1.0}) {
    EXPECT_EQ(drawn({}, flat(blank, {signal, signal, signal})).code(0, 0, 0), 769);
  }
}

TEST_P(OnPaper, NoiseDependsOnlyOnSeedAndTime) {
  Dice dice(3);
  const Picture source = patchwork(dice, Picture({96, 54}, PixelFormat::nv12()));
  for (Look look : std::vector<Look>{{.night_vision = {.always = true, .gain = 1, .grain = 0.5}},
                                     {.oscillation = 0.3},
                                     {.glitch = {.on = true, .length_seconds = 2}}}) {
    look.cell = Size{2, 2};
    const std::vector<Picture> run =
        render(GetParam(), {.look = look,
                            .shots = {{.source = source, .seconds = 3}, {.source = source, .seconds = 3.2}},
                            .target = source});
    EXPECT_TRUE(drawn(look, source, 3.2).bytes() == run[1].bytes());
    EXPECT_FALSE(run[0].bytes() == run[1].bytes());
    look.seed = 1;
    EXPECT_FALSE(drawn(look, source, 3.2).bytes() == run[1].bytes());
  }
}

}  // namespace
}  // namespace lcdfx::test
