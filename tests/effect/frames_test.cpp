// Sizes, layouts in memory, pixel formats and colour spaces, against the reference.

#include <fmt/format.h>

#include "effect/accuracy.hpp"

namespace lcdfx::test {
namespace {

/// A scene that reads the source's own pixels as well as its cells.
Scene fading_to_source(Dice& dice, Size size, PixelFormat format, ColourSpace colour = {}) {
  Scene scene = plain_scene(dice, size, format, colour);
  scene.look.fade.beyond = Beyond::kOriginal;
  scene.shots[0].depth = hills(dice, {7, 5}, DepthMap::Sample::kUint16);
  return scene;
}

TEST_P(Accuracy, RandomScenes) {
  for (int seed = 0; seed < 400; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Dice own(seed);
    const Size size = seed % 4 == 0 ? own.size(5, 5) : own.size(70, 44);
    expect_accurate(any_scene(own, size));
  }
}

TEST_P(Accuracy, RandomScenesThatAreWideOrTall) {
  for (int seed = 1000; seed < 1048; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Dice own(seed);
    const int length = own.pick<int>({383, 384, 385, 386, 511, 768, 769, 1025});
    const int breadth = own.whole(1, 9);
    expect_accurate(any_scene(own, seed % 3 == 0 ? Size{breadth, length} : Size{length, breadth}));
  }
}

TEST_P(Accuracy, AgreesWithEveryOtherBackend) {
  for (int seed = 2000; seed < 2040; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Dice own(seed);
    expect_agreement(any_scene(own, own.size(90, 40)));
  }
}

TEST_P(Accuracy, FullWidthVideo) {
  for (const auto& [cell, format] :
       {std::pair{12, PixelFormat::nv12()}, {24, PixelFormat::p010()}, {12, PixelFormat::yuv420p()}}) {
    Scene scene{.look = {.cell = Size{cell, cell}}, .target = Picture({1920, 64}, format), .threads = 2};
    scene.shots = {{patchwork(dice, scene.target)}};
    if (cell == 12) scene.shots[0].depth = hills(dice, {480, 16}, DepthMap::Sample::kUint8);
    expect_accurate(scene);
  }
}

TEST_P(Accuracy, TheLongestSide) {
  for (const Size size : {Size{kMaxSide, 2}, Size{2, kMaxSide}}) {
    Scene scene = plain_scene(dice, size);
    scene.look.pixels = Size{size.width / 7 + 1, size.height / 7 + 1};
    scene.shots[0].depth = hills(dice, {size.width / 5 + 1, size.height / 5 + 1}, DepthMap::Sample::kFloat);
    expect_accurate(scene);
  }
}

TEST_P(Accuracy, EachFormatAsSourceAndAsTarget) {
  for (const auto& [name, format] : pixel_formats()) {
    SCOPED_TRACE(name);
    for (const Size size : {Size{1, 1}, Size{37, 15}, Size{48, 12}}) {
      Scene scene = size.width == 37 ? fading_to_source(dice, size, format) : plain_scene(dice, size, format);
      expect_accurate(scene);
      // Packed RGB on the other side exposes a fault that reading and writing would share.
      const Picture own_target = std::exchange(scene.target, Picture(size, PixelFormat::rgba()));
      scene.look.sampling = dice.pick(kSamplings);
      expect_accurate(scene);
      scene.shots[0].source = patchwork(dice, scene.target);
      scene.target = own_target;
      expect_accurate(scene);
    }
  }
}

TEST_P(Accuracy, EachMatrixAndRange) {
  for (const Matrix matrix : kMatrices) {
    for (const bool full_range : {false, true}) {
      SCOPED_TRACE(fmt::format("matrix {}, full range {}", static_cast<int>(matrix), full_range));
      for (const PixelFormat& format : {PixelFormat::yuv420p(), PixelFormat::yuv444p(12)}) {
        Scene scene = plain_scene(dice, {45, 26}, format, {matrix, full_range});
        expect_accurate(scene);
        scene.target = Picture({45, 26});
        expect_accurate(scene);
      }
    }
  }
}

TEST_P(Accuracy, HdrKeptAndToneMapped) {
  for (const Transfer transfer : {Transfer::kPq, Transfer::kHlg}) {
    for (const float peak_nits : {400.0F, 1000.0F, 10000.0F}) {
      SCOPED_TRACE(fmt::format("transfer {}, peak {}", static_cast<int>(transfer), peak_nits));
      const ColourSpace colour{Matrix::kBt2020, false, transfer, peak_nits};
      Scene scene = fading_to_source(dice, {64, 36}, PixelFormat::p010(), colour);
      expect_accurate(scene);
      scene.look.fade.beyond = Beyond::kPixelated;
      expect_accurate(scene);
      scene.shots[0].depth.reset();
      expect_accurate(scene);
      scene.target = Picture({64, 36}, PixelFormat::yuv420p());
      expect_accurate(scene);
    }
  }
}

TEST_P(Accuracy, ALargerTargetRepeatsTheEdge) {
  for (const Size size : {Size{1, 1}, Size{13, 7}, Size{12, 6}, Size{383, 3}, Size{384, 2}, Size{3, 120}}) {
    for (const PixelFormat& format : {PixelFormat::nv12(), PixelFormat::yuv420p(), PixelFormat::rgba()}) {
      Scene scene = fading_to_source(dice, size, format);
      scene.target = Picture({size.width + 1, size.height + 1}, format, {}, any_padding(dice));
      expect_accurate(scene);
      scene.look.fade.beyond = Beyond::kPixelated;
      expect_accurate(scene);
    }
  }
}

TEST_P(Accuracy, RowsThatAreOnlySampleAligned) {
  for (const PixelFormat& format :
       {PixelFormat::nv12(), PixelFormat::p010(), PixelFormat::yuv420p(), PixelFormat::bgra()}) {
    for (const Padding padding :
         {Padding{true, 1, 0}, {true, 0, 1}, {true, 2, 4}, {false, 0, 0}, {false, 3, 1}}) {
      const Picture aligned({72, 14}, format);
      const Picture shifted({72, 14}, format, {}, padding);
      expect_accurate({.shots = {{patchwork(dice, shifted)}}, .target = aligned});
      expect_accurate({.shots = {{patchwork(dice, aligned)}}, .target = shifted});
    }
  }
}

TEST_P(Accuracy, MoreCellsThanAGpuTakesAtOnce) {
  Scene scene = plain_scene(dice, {1025, 300});
  scene.look = {.lcd = false, .night_vision = {.always = true, .vignette = 0.5}};
  expect_accurate(scene);
}

TEST_P(Accuracy, ThreadsChangeNoByte) {
  Scene scene = plain_scene(dice, {401, 251});
  scene.look = {
      .cell = Size{1, 2}, .boost = 1.5, .night_vision = {.always = true, .grain = 0.5, .halo = 0.5}};
  scene.shots[0].depth = hills(dice, {100, 63}, DepthMap::Sample::kUint8);
  expect_accurate(scene);
  const Picture alone = render(GetParam(), scene).at(0);
  for (const int threads : {2, 3, 16}) {
    scene.threads = threads;
    EXPECT_TRUE(render(GetParam(), scene).at(0).bytes() == alone.bytes()) << threads << " threads";
  }
}

}  // namespace
}  // namespace lcdfx::test
