// What a viewer's eye gets: the output's light, averaged over an area.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "effect/made_up.hpp"
#include "effect/reference.hpp"
#include "effect/render.hpp"

namespace lcdfx::test {
namespace {

using reference::channels;

/// The mean light of a rectangle, on a display with gamma 2.2 that clips each channel.
Colour light_in(const Picture& picture, int left, int top, Size size, double gamma = 2.2) {
  Colour sum{};
  for_each_pixel(size, [&](int x, int y) {
    const Colour signal =
        reference::signal_of_codes(picture, reference::codes_at(picture, left + x, top + y));
    const Colour light = reference::raised(reference::limited(signal, 1), gamma);
    sum = channels([&](int c) { return sum[c] + light[c]; });
  });
  return reference::scaled(sum, 1.0 / (size.width * size.height));
}

Colour light_of(const Picture& picture) { return light_in(picture, 0, 0, picture.size()); }

class Light : public BackendTest {
 protected:
  static Picture drawn_flat(const Look& look, const Picture& blank, const Colour& colour) {
    return render(GetParam(), {.look = look, .shots = {{flat(blank, colour)}}, .target = blank}).at(0);
  }
};

LCDFX_ON_EVERY_BACKEND(Light);

TEST_P(Light, SharedChromaTurnsNoMaskGreenOrDark) {
  struct Case {
    Colour colour;
    /// The least light, as a share of what a large cell gives with full chroma.
    double least_light;
  };
  const auto green_share = [](const Colour& light) { return light[1] / (3 * reference::grey(light)); };
  for (const auto& [colour, least_light] : {Case{{0.2, 0.2, 0.2}, 0.95},
                                            {{0.4, 0.4, 0.4}, 0.95},
                                            {{0.7, 0.7, 0.7}, 0.95},
                                            {{1, 1, 1}, 0.92},
                                            {{0.55, 0.4, 0.3}, 0.93},
                                            {{0.5, 0.1, 0.1}, 0.88},
                                            {{0.1, 0.5, 0.1}, 0.88},
                                            {{0.1, 0.1, 0.5}, 0.85}}) {
    for (const std::string& mask : kMaskNames) {
      const auto light_at = [&, shown = colour](int cell, PixelFormat format) {
        const Look look{.cell = Size{cell, cell}, .mask = mask};
        return light_of(drawn_flat(look, Picture({2 * cell, 2 * cell}, format), shown));
      };
      const Colour full = light_at(12, PixelFormat::yuv444p());
      for (int cell = 1; cell <= 13; ++cell) {
        SCOPED_TRACE(fmt::format("{} at {} px on {}", mask, cell, fmt::join(colour, ", ")));
        const Colour light = light_at(cell, PixelFormat::yuv420p());
        // From 6 px on the boost is the formula's own, whatever the output's chroma.
        const double uncorrected = cell > 6 && cell != 12 ? 0.05 : 0;
        EXPECT_GT(reference::luma(light) / reference::luma(full), least_light - uncorrected);
        EXPECT_LT(green_share(light) - green_share(reference::raised(colour, 2.2)), 0.025);
      }
    }
  }
}

TEST_P(Light, TheBoostKeepsTheLightOfMiddleTones) {
  for (const std::string& mask : kMaskNames) {
    for (const double strength : {0.3, 0.75, 1.0}) {
      const Picture out =
          drawn_flat({.mask = mask, .strength = strength}, Picture({12, 12}), {0.4, 0.4, 0.4});
      for (const double light : light_of(out)) EXPECT_NEAR(light / std::pow(0.4, 2.2), 1, 0.015) << mask;
    }
  }
}

/// How far the light strays from even along a picture, once a blur has hidden the cells themselves.
double ripple_of(const Picture& picture, double cell_pixels, double gamma) {
  const auto [width, height] = picture.size();
  std::vector<double> columns;
  columns.reserve(width);
  for (int x = 0; x < width; ++x)
    columns.push_back(reference::luma(light_in(picture, x, 0, {1, height}, gamma)));
  const int reach = static_cast<int>(5 * cell_pixels);
  std::vector<double> blurred;
  for (int x = reach; x + reach < width; ++x) {
    double sum = 0;
    for (int i = -reach; i <= reach; ++i) sum += columns[x + i] * std::exp(-std::pow(i / cell_pixels, 2) / 4);
    blurred.push_back(sum);
  }
  const auto [least, most] = std::ranges::minmax(blurred);
  return (most - least) / (most + least);
}

TEST_P(Light, FractionalCellsShowNoMoire) {
  constexpr Size kSize{480, 12};
  for (const std::string& mask : kMaskNames) {
    // Cells close to a whole number of pixels beat most slowly, and so most visibly.
    for (const int columns : {39, 53, 79, 100, 119, 159, 239}) {
      const double cell_pixels = 1.0 * kSize.width / columns;
      SCOPED_TRACE(fmt::format("{} at {:.2f} px", mask, cell_pixels));
      const auto ripple = [&](PixelFormat format, double gamma) {
        const Look look{.pixels = Size{columns, 2}, .mask = mask};
        return ripple_of(drawn_flat(look, Picture(kSize, format), {0.4, 0.4, 0.4}), cell_pixels, gamma);
      };
      EXPECT_LT(ripple(PixelFormat::rgb24(), 1), 0.01);
      // The mean is of gamma-encoded values, so a pixel that straddles two stripes gives a little less light.
      EXPECT_LT(ripple(PixelFormat::rgb24(), 2.2), cell_pixels > 6 ? 0.06 : 0.18);
      EXPECT_LT(ripple(PixelFormat::nv12(), 2.2), cell_pixels > 6 ? 0.10 : 0.18);
    }
  }
}

/// The most changes of direction in any second. As in WCAG 2, a change is a tenth of white's light or more,
/// and two make a flash.
int most_swings(const std::vector<double>& lights, int frames_per_second) {
  std::vector<int> swings;
  double low = lights[0];
  double high = lights[0];
  int direction = 0;
  for (int frame = 0; frame < std::ssize(lights); ++frame) {
    low = std::min(low, lights[frame]);
    high = std::max(high, lights[frame]);
    const bool rises = direction <= 0 && lights[frame] - low >= 0.1;
    const bool falls = direction >= 0 && high - lights[frame] >= 0.1;
    if (!rises && !falls) continue;
    direction = rises ? 1 : -1;
    low = high = lights[frame];
    swings.push_back(frame);
  }
  std::ptrdiff_t most = 0;
  for (auto first = swings.begin(); first != swings.end(); ++first) {
    most = std::max(most, std::lower_bound(first, swings.end(), *first + frames_per_second) - first);
  }
  return static_cast<int>(most);
}

TEST_P(Light, AGlitchFlashesAtMostThreeTimesASecond) {
  constexpr int kRate = 30;
  constexpr int kSpot = 6;
  constexpr Size kSpots{24, 12};
  Dice dice(4);
  const Picture source = patchwork(dice, Picture({kSpots.width * kSpot, kSpots.height * kSpot}));
  Scene scene{.look = {.cell = Size{1, 1}}, .target = source};
  for (int i = 0; i < 5 * kRate; ++i) scene.shots.push_back({.source = source, .seconds = 1.0 * i / kRate});

  for (const Glitch glitch :
       {Glitch{.on = true}, Glitch{.on = true, .per_second = 2}, Glitch{true, 1, 2, 0.5}}) {
    scene.look.glitch = glitch;
    const std::vector<Picture> frames = render(GetParam(), scene);
    const auto swings_in = [&](int left, int top, Size size) {
      std::vector<double> lights;
      lights.reserve(frames.size());
      for (const Picture& frame : frames) lights.push_back(reference::luma(light_in(frame, left, top, size)));
      return most_swings(lights, kRate);
    };
    const reference::Grid<int> swings(kSpots, [&](int x, int y) {
      return swings_in(x * kSpot, y * kSpot, {kSpot, kSpot});
    });
    const int most = std::ranges::max(swings.values());
    EXPECT_GT(most, 1) << "nothing glitched";
    EXPECT_LE(most, 2 * 3) << glitch.per_second << " a second";
  }
}

}  // namespace
}  // namespace lcdfx::test
