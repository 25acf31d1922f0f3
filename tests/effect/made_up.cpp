#include "effect/made_up.hpp"

#include <limits>

#include "effect/reference.hpp"

namespace lcdfx::test {
namespace {

double amount_or_off(Dice& dice) { return dice.one_in(2) ? dice.real() : 0; }

Fade any_fade(Dice& dice) {
  Fade fade;
  if (dice.one_in(2)) {
    fade.near = dice.real(0.1, 1.5);
    fade.far = dice.one_in(5) ? *fade.near : dice.real(0.1, 2);
  }
  if (dice.one_in(2)) fade.distance = {{1, dice.real(0.2, 1.2)}, {9, dice.real(0.2, 1.2)}};
  if (dice.one_in(2)) fade.screen_width_metres = dice.real(0.3, 3);
  fade.smooth = dice.one_in(4);
  if (dice.one_in(4)) fade.exponent = std::pow(10, dice.real(-1, 1));
  if (dice.one_in(4)) fade.beyond = Beyond::kOriginal;
  fade.show = dice.one_in(15);
  return fade;
}

NightVision any_night_vision(Dice& dice) {
  return {.always = true,
          .gain = dice.one_in(2) ? std::optional(dice.real(0.5, 10)) : std::nullopt,
          .tint = dice.colour(),
          .grain = amount_or_off(dice),
          .halo = amount_or_off(dice),
          .vignette = amount_or_off(dice),
          .tube = dice.one_in(4),
          .soft_highlights = dice.one_in(2),
          .lamp = amount_or_off(dice)};
}

Look any_look(Dice& dice, Size size) {
  Look look{.lcd = !dice.one_in(12),
            .sampling = dice.pick(kSamplings),
            .mask = dice.pick(kMaskNames),
            .strength = dice.one_in(4) ? 1 : dice.real(),
            .fade = any_fade(dice),
            .seed = static_cast<std::uint32_t>(dice.whole(0, 1 << 30)) * 3};
  if (!dice.one_in(5)) look.cell = dice.size(15, 15);
  if (dice.one_in(3)) look.pixels = dice.size(size.width / 2 + 3, size.height / 2 + 3);
  if (dice.one_in(2)) look.boost = dice.one_in(2) ? 1 : dice.real(0.5, 3);
  if (dice.one_in(3)) look.blend = dice.pick(kBlends);
  if (dice.one_in(5)) look.backlight = dice.real(0, 0.4);
  if (dice.one_in(5)) {
    look.palette.resize(dice.whole(2, 8));
    for (Colour& colour : look.palette) colour = dice.colour();
    look.shades = dice.whole(2, 16);
    look.dither = amount_or_off(dice);
  }
  if (dice.one_in(5)) {
    look.oscillation = dice.real();
    look.oscillation_hertz = dice.real(0, 3);
  }
  if (dice.one_in(3)) look.night_vision = any_night_vision(dice);
  if (dice.one_in(4)) look.glitch = {true, dice.real(), dice.real(1, 2), dice.real(0.3, 1)};
  return look;
}

ColourSpace any_colour_space(Dice& dice) {
  return {dice.pick(kMatrices), dice.one_in(2),
          dice.one_in(4) ? dice.pick<Transfer>({Transfer::kPq, Transfer::kHlg}) : Transfer::kSdr,
          dice.pick<float>({100, 600, 1000, 4000})};
}

}  // namespace

void paint(Picture& picture, const std::function<Colour(int, int)>& colour_at) {
  for_each_pixel(picture.size(), [&](int x, int y) {
    const Colour codes = reference::codes_of_signal(picture, colour_at(x, y));
    for (int c = 0; c < picture.channels(); ++c) {
      picture.set_code(c, x, y, c < 3 ? static_cast<int>(std::lround(codes[c])) : picture.max_code());
    }
  });
}

Picture flat(Picture blank, const Colour& signal) {
  paint(blank, [&](int, int) { return signal; });
  return blank;
}

Picture patchwork(Dice& dice, Picture blank, double brightness) {
  struct Patch {
    Colour colour;
    double noise;
  };
  const int side = dice.whole(5, 29);
  const reference::Grid<Patch> patches(
      {blank.size().width / side + 1, blank.size().height / side + 1}, [&](int, int) {
        const double level = dice.real(0.2, 1);
        if (!dice.one_in(5)) return Patch{reference::scaled(dice.colour(), level), dice.real(0, 0.2)};
        return Patch{reference::channels([&](int) { return dice.one_in(2) ? 1.0 : 0.0; }), 0};
      });
  paint(blank, [&](int x, int y) {
    const Patch& patch = patches.at(x / side, y / side);
    return reference::channels(
        [&](int c) { return brightness * (patch.colour[c] + patch.noise * dice.real(-1, 1)); });
  });
  if (blank.format().alpha) {
    for_each_pixel(blank.size(),
                   [&](int x, int y) { blank.set_code(3, x, y, dice.whole(0, blank.max_code())); });
  }
  return blank;
}

DepthPicture hills(Dice& dice, Size size, DepthMap::Sample sample, bool with_holes) {
  constexpr float kEndless = std::numeric_limits<float>::infinity();
  DepthPicture depth{.map = {.width = size.width, .height = size.height, .sample = sample},
                     .padding = any_padding(dice)};
  double top = 255;
  std::vector<float> holes{0};
  if (sample != DepthMap::Sample::kUint8) {
    const bool floats = sample == DepthMap::Sample::kFloat;
    top = floats ? 3 : 3000;
    if (floats) holes = {0, -1, kEndless, -kEndless, std::nanf(""), 1e10F};
    depth.map.scale = floats ? 1 : 0.001F;
    depth.map.has_holes = true;
    depth.map.near = 0.7F;
    depth.map.far = 2.1F;
  } else if (dice.one_in(2)) {
    // Limited range, and bright is near.
    depth.map.scale = -1.0F / 219;
    depth.map.offset = 235.0F / 219;
  }
  const double phase = dice.real(0, 6);
  for_each_pixel(size, [&](int x, int y) {
    const double height = 0.5 + 0.4 * std::sin(phase + 9.0 * x / size.width + 5.0 * y / size.height);
    const double value = top * (height + dice.real(-0.09, 0.09));
    depth.samples.push_back(static_cast<float>(top > 3 ? std::round(value) : value));
    if (with_holes && depth.map.has_holes && dice.one_in(12)) depth.samples.back() = dice.pick(holes);
  });
  return depth;
}

Padding any_padding(Dice& dice) {
  if (dice.one_in(3)) return {};
  return {dice.one_in(4), dice.whole(0, 7), dice.one_in(3) ? 0 : dice.whole(1, 9)};
}

Texture any_texture(Dice& dice) {
  Texture texture{dice.size(23, 17), dice.size(3, 3), {}};
  for_each_pixel(texture.size, [&](int, int) { texture.texels.push_back(dice.colour()); });
  return texture;
}

Scene plain_scene(Dice& dice, Size size, PixelFormat format, ColourSpace colour) {
  return {.shots = {{patchwork(dice, Picture(size, format, colour, any_padding(dice)))}},
          .target = Picture(size, format, colour, any_padding(dice))};
}

Scene any_scene(Dice& dice, Size size) {
  PixelFormat format = dice.pick(pixel_formats()).format;
  ColourSpace colour = any_colour_space(dice);
  Scene scene = plain_scene(dice, size, format, colour);
  scene.look = any_look(dice, size);
  if (dice.one_in(5)) scene.texture = any_texture(dice);
  scene.threads = dice.whole(1, 3);
  scene.pinned = dice.one_in(4);

  Shot& shot = scene.shots[0];
  shot.seconds = dice.real(0, 10);
  if (dice.one_in(2)) {
    const Size map = dice.one_in(3) ? size : dice.size(size.width + 9, size.height + 9);
    const DepthMap::Sample sample = dice.pick(kDepthSamples);
    shot.depth = hills(dice, map, sample, dice.one_in(2));
  }

  if (dice.one_in(2)) format = dice.pick(pixel_formats()).format;
  if (dice.one_in(3)) colour = {dice.pick(kMatrices), dice.one_in(2)};
  if (dice.one_in(3)) size = {size.width + dice.whole(0, 1), size.height + dice.whole(0, 1)};
  scene.target = Picture(size, format, colour, any_padding(dice));
  return scene;
}

}  // namespace lcdfx::test
