// Each setting by itself, against the reference.

#include <fmt/format.h>

#include "effect/accuracy.hpp"
#include "effect/mask_tile.hpp"

namespace lcdfx::test {
namespace {

/// Frames that swing between dark and bright, at 30 a second.
Scene flickering_scene(Dice& dice, int frames) {
  Scene scene{.target = Picture({26, 14}, PixelFormat::nv12())};
  for (int i = 0; i < frames; ++i) {
    scene.shots.push_back(
        {.source = patchwork(dice, scene.target, dice.real(0.05, 0.9)), .seconds = i / 30.0});
  }
  return scene;
}

TEST(ReferenceMasks, AreAllTheBuiltInOnes) { EXPECT_EQ(effect::built_in_mask_names(), kMaskNames); }

TEST_P(Accuracy, CellsFromTinyToHuge) {
  Scene scene = plain_scene(dice, {53, 31});
  for (const Sampling sampling : kSamplings) {
    for (const Size cell : {Size{1, 1}, {2, 2}, {3, 3}, {7, 4}, {1, 9}, {53, 31}, {kMaxSide, kMaxSide}}) {
      SCOPED_TRACE(fmt::format("cell {}x{}", cell.width, cell.height));
      scene.look = {.cell = cell, .sampling = sampling};
      expect_accurate(scene);
    }
    for (const Size pixels : {Size{1, 1}, {8, 5}, {52, 30}, {53, 31}, {54, 32}, {400, 3}, {2000, 1500}}) {
      SCOPED_TRACE(fmt::format("pixels {}x{}", pixels.width, pixels.height));
      scene.look = {.pixels = pixels, .sampling = sampling};
      expect_accurate(scene);
    }
  }
}

TEST_P(Accuracy, SumsOverAHugeWhiteCellDoNotOverflow) {
  for (const PixelFormat& format : {PixelFormat::nv12(), PixelFormat::yuv444p(16)}) {
    for (const Size size : {Size{4, 257}, Size{4, 258}, Size{260, 260}}) {
      const Picture blank(size, format, {.full_range = true});
      expect_accurate(
          {.look = {.cell = size, .boost = 1}, .shots = {{flat(blank, {1, 1, 1})}}, .target = blank});
    }
  }
}

TEST_P(Accuracy, EachMaskAndBlend) {
  Scene scene = plain_scene(dice, {50, 27});
  for (const std::string& mask : kMaskNames) {
    SCOPED_TRACE(mask);
    for (const int cell : {3, 6, 7, 12}) {
      scene.look = {.cell = Size{cell, cell}, .mask = mask};
      expect_accurate(scene);
    }
    for (const Blend blend : kBlends) {
      scene.look = {.pixels = Size{7, 4}, .mask = mask, .blend = blend};
      expect_accurate(scene);
    }
  }
}

TEST_P(Accuracy, AnUnboostedMaskIsNotSoftenedOnWhite) {
  const Picture blank({40, 24});
  Scene scene{.shots = {{flat(blank, {1, 1, 1})}}, .target = blank};
  for (const std::string& mask : kMaskNames) {
    for (int columns = 1; columns <= 11; columns += 2) {
      SCOPED_TRACE(fmt::format("{}, {} columns", mask, columns));
      scene.look = {.pixels = Size{columns, columns / 2 + 1}, .mask = mask, .strength = 1, .boost = 1};
      expect_accurate(scene);
    }
  }
}

TEST_P(Accuracy, Textures) {
  Scene scene = plain_scene(dice, {61, 33}, PixelFormat::yuv444p());
  for (int i = 0; i < 10; ++i) {
    scene.texture = any_texture(dice);
    scene.look = {.cell = dice.size(20, 20), .strength = 1};
    expect_accurate(scene);
  }
  for (const Colour texel : {Colour{0, 0, 0}, Colour{1, 0, 0}}) {
    scene.texture = {{1, 1}, {1, 1}, {texel}};
    expect_accurate(scene);
  }
}

TEST_P(Accuracy, EachDepthTypeAndRatio) {
  Scene scene = plain_scene(dice, {48, 28});
  for (const DepthMap::Sample sample : kDepthSamples) {
    for (const Size map :
         {Size{48, 28}, {24, 14}, {12, 7}, {17, 11}, {96, 56}, {131, 75}, {900, 1}, {1, 1}}) {
      for (const bool with_holes : {false, true}) {
        SCOPED_TRACE(fmt::format("type {}, {}x{}, holes {}", static_cast<int>(sample), map.width, map.height,
                                 with_holes));
        scene.shots[0].depth = hills(dice, map, sample, with_holes);
        expect_accurate(scene);
      }
    }
  }
}

TEST_P(Accuracy, EachFadeFromAMapAndFromAPanel) {
  const std::vector<Fade> fades{{},
                                {.near = 0.9, .far = 0.9},
                                {.near = 1.4, .far = 0.6},
                                {.far = 1.3, .smooth = true},
                                {.exponent = 0.1},
                                {.smooth = true, .exponent = 10},
                                {.beyond = Beyond::kOriginal}};
  Scene scene = plain_scene(dice, {58, 30});
  for (std::size_t i = 0; i < fades.size() * 4; ++i) {
    SCOPED_TRACE(fmt::format("case {}", i));
    scene.look.fade = fades[i / 4];
    scene.look.fade.show = i % 2 == 1;
    scene.look.fade.distance = {{0, 0.4}};
    scene.look.fade.screen_width_metres = 2.4;
    scene.shots[0].depth.reset();
    if (i % 4 < 2) scene.shots[0].depth = hills(dice, {29, 10}, DepthMap::Sample::kFloat, true);
    expect_accurate(scene);
  }
}

TEST_P(Accuracy, Keyframes) {
  Scene scene = flickering_scene(dice, 16);
  scene.look.fade.distance = {{0.1, 1.1}, {0.2, 0.4}, {0.4, 0.8}};
  expect_accurate(scene);
}

TEST_P(Accuracy, EachPartOfNightVision) {
  const std::vector<NightVision> parts{{},
                                       {.gain = 10},
                                       {.tint = {1, 1, 1}},
                                       {.grain = 1},
                                       {.gain = 4, .halo = 1},
                                       {.vignette = 1},
                                       {.vignette = 0.6, .tube = true},
                                       {.gain = 6, .soft_highlights = true},
                                       {.lamp = 1}};
  Scene scene = plain_scene(dice, {66, 40});
  scene.shots[0].depth = hills(dice, {33, 10}, DepthMap::Sample::kUint16, true);
  for (std::size_t i = 0; i < parts.size() * 2; ++i) {
    SCOPED_TRACE(fmt::format("case {}", i));
    scene.look = {.lcd = i % 2 == 0, .cell = Size{3, 3}, .boost = 1.2, .night_vision = parts[i / 2]};
    scene.look.night_vision.always = true;
    expect_accurate(scene);
  }
}

TEST_P(Accuracy, AHaloWithManyCellsToANode) {
  Scene scene = plain_scene(dice, {1100, 9});
  scene.look = {.lcd = false, .night_vision = {.always = true, .gain = 3, .halo = 0.4}};
  expect_accurate(scene);
}

TEST_P(Accuracy, AutomaticGainOverASequence) {
  Scene scene = flickering_scene(dice, 40);
  scene.look.night_vision.always = true;
  for (const int in_flight : {1, Renderer::kInFlight}) {
    scene.in_flight = in_flight;
    expect_accurate(scene);
    for (Shot& shot : scene.shots) shot.measure_only = dice.one_in(2);
    scene.look.sampling = Sampling::kCorner;
  }
}

TEST_P(Accuracy, AutomaticGainOutlastsItsHistory) {
  Scene scene = flickering_scene(dice, 1100);
  scene.look.night_vision.always = true;
  scene.in_flight = 2;
  for (std::size_t i = 0; i < 1015; ++i) scene.shots[i].measure_only = true;
  expect_accurate(scene);
}

TEST_P(Accuracy, NightVisionRanges) {
  Scene scene = flickering_scene(dice, 70);
  scene.look.night_vision.ranges = {{0.6, 0.8}, {0.9, 1}, {2}};
  scene.in_flight = 3;
  expect_accurate(scene);
}

TEST_P(Accuracy, PanelsOverTime) {
  const std::vector<Colour> greens{{0.1, 0.2, 0.1}, {0.3, 0.5, 0.2}, {0.7, 0.8, 0.3}};
  Scene scene = flickering_scene(dice, 4);
  for (Look look : std::vector<Look>{{.backlight = 0.15},
                                     {.palette = greens},
                                     {.palette = greens, .shades = 2, .dither = 1},
                                     {.oscillation = 0.7, .oscillation_hertz = 2, .seed = 5}}) {
    look.cell = Size{2, 2};
    scene.look = look;
    expect_accurate(scene);
  }
}

TEST_P(Accuracy, GlitchesWithFramesInFlight) {
  Scene scene = flickering_scene(dice, 60);
  scene.in_flight = Renderer::kInFlight;
  for (const double amount : {0.5, 1.0}) {
    scene.look = {.cell = Size{2, 1}, .boost = 1.3, .glitch = {true, amount, 2, 0.3}, .seed = 9};
    expect_accurate(scene);
  }
}

}  // namespace
}  // namespace lcdfx::test
