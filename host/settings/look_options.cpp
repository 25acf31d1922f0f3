#include "settings/look_codecs.hpp"
#include "settings/plain_codecs.hpp"
#include "settings/prerequisites.hpp"
#include "settings/section.hpp"

namespace lcdfx::settings {
namespace {

using LookSection = Section<&Job::look>;

void add_grid_option(LookSection& rows, const char* name, const char* value_name,
                     std::optional<Size> Look::*field, const char* rival, const char* help) {
  const auto write = [field](Look& look, const std::optional<Size>& size) {
    if (size) look.cell = look.pixels = std::nullopt;
    look.*field = size;
  };
  rows.add<std::optional<Size>>(name, or_unset("auto", two_sides(value_name, kMaxSide)), help, field, write)
      .rival = rival;
}

void add_panel_options(Table& table) {
  LookSection rows(table, "Look");
  add_grid_option(rows, "cell", "N|WxH", &Look::cell, "pixels",
                  "A cell's size in pixels; auto is the multiple of 6 nearest to the shorter side / 90");
  add_grid_option(rows, "pixels", "CxR", &Look::pixels, "cell", "The panel's resolution, in place of --cell");
  rows.add("sample", &Look::sampling,
           named<Sampling>(
               {{"mean", Sampling::kMean}, {"center", Sampling::kCenter}, {"corner", Sampling::kCorner}}),
           "Where a cell takes its colour from");
  rows.add("mask", &Look::mask, mask_name(), "The pattern of subpixels: a picture, or a built-in one");
  rows.add("mask-cells", &Look::mask_cells, two_sides("CxR", 1024), "How many cells a mask picture shows");
  rows.add("strength", &Look::strength, amount(), "How dark the unlit parts of the mask are");
  rows.add("boost", &Look::boost, or_unset("auto", number(0.1, 8)),
           "Brightens the mask; auto keeps the picture as bright as it was");
  rows.add("blend", &Look::blend,
           named<Blend>({{"multiply", Blend::kMultiply},
                         {"screen", Blend::kScreen},
                         {"overlay", Blend::kOverlay},
                         {"soft-light", Blend::kSoftLight}}),
           "How the mask is laid over the cells");
  rows.add("backlight", &Look::backlight, amount(), "Lifts black, as light leaking through a panel does");
  rows.add(
      "palette", &Look::palette, palette(),
      "Replaces the colours with a ramp, or with 2 to 8 of your own as #rrggbb,#rrggbb from dark to light");
  rows.need(&kNeedsPalette);
  rows.add("shades", &Look::shades, whole_number(2, 64), "How many steps of the palette the panel can show");
  rows.add("dither", &Look::dither, amount(), "Mixes neighbouring shades in a fixed pattern");
  rows.need(nullptr);
  rows.add("oscillate", &Look::oscillation, amount(), "Makes each cell's colours swell and sink");
  rows.add("oscillate-rate", &Look::oscillation_hertz, number(0, 10), "Swells a second").prerequisite =
      &kNeedsOscillation;
  rows.add("seed", &Look::seed, whole_number<std::uint32_t>(0, UINT32_MAX).shown_as("N"),
           "Picks other grain, glitches and oscillation");
}

void add_fade_options(Table& table) {
  Section<&Job::look, &Look::fade> rows(table, "Depth");
  rows.add("distance", &Fade::distance, keyframes(),
           "The viewer's distance, in place of --depth: metres, or seconds:metres such as 0:2,4:0.4");
  rows.add("screen-width", &Fade::screen_width_metres,
           or_unset("none", number(0.001, kMaxMetres).shown_as("METRES")),
           "With --distance: the panel's width, so that its corners lie farther away");
  rows.need(&kNeedsDistance);
  const Codec<std::optional<double>> fade_end = or_unset("auto", number(0, kMaxMetres).shown_as("DISTANCE"));
  rows.add("near", &Fade::near, fade_end,
           "Subpixels show fully up to here: metres, or 0..1 in a relative map");
  rows.add("far", &Fade::far, fade_end, "Subpixels are gone from here on");
  rows.add<FadeCurve>(
      "fade-curve", fade_curve(),
      "The way from near to far; an exponent above 1 holds the subpixels longer, and smooth,EXPONENT does "
      "both",
      [](const Fade& fade) {
        return FadeCurve{fade.smooth, fade.exponent};
      },
      [](Fade& fade, const FadeCurve& curve) {
        fade.smooth = curve.smooth;
        fade.exponent = curve.exponent;
      });
  rows.add("beyond", &Fade::beyond,
           named<Beyond>({{"pixelated", Beyond::kPixelated}, {"original", Beyond::kOriginal}}),
           "What far things look like");
  rows.add("show-depth", &Fade::show, on_switch(), "Write the fade itself as grey: black is near");
}

void add_night_vision_options(Table& table) {
  Section<&Job::look, &Look::night_vision> rows(table, "Night vision");
  // Ranges narrow a preset that has the goggles on throughout. This row is first so that both can be
  // restored.
  rows.add<std::vector<TimeRange>>(
      "night-vision-at", time_ranges(), "Put the goggles on only at these times, such as 5-10,1:20-",
      &NightVision::ranges, [](NightVision& night, const std::vector<TimeRange>& ranges) {
        night.ranges = ranges;
        if (!ranges.empty()) night.always = false;
      });
  rows.add("night-vision", &NightVision::always, on_switch(), "Keep the goggles on throughout");
  LookSection(table, "Night vision")
      .add("no-lcd", &Look::lcd, off_switch(), "Night vision alone, on the source's own pixels");
  rows.need(&kNeedsNightVision);
  rows.add("gain", &NightVision::gain, or_unset("auto", number(0.1, 100)),
           "Amplifies the light; auto follows the last half second, between 1 and 10");
  rows.add("tint", &NightVision::tint,
           named<Colour>({{"green", NightVision().tint}, {"white", {0.86, 0.95, 1}}}, colour(',')),
           "The phosphor's colour, by name, as three numbers up to 1, or as #rrggbb");
  rows.add("grain", &NightVision::grain, amount(), "Noise");
  rows.add("halo", &NightVision::halo, amount(), "A glow around lights");
  rows.add("vignette", &NightVision::vignette, amount(), "Darkens the edges");
  rows.add("tube", &NightVision::tube, on_switch(), "Black outside a round eyepiece");
  rows.add("soft-highlights", &NightVision::soft_highlights, on_switch(),
           "Roll highlights off instead of clipping them");
  rows.add("ir-lamp", &NightVision::lamp, amount(), "An infrared lamp that lights what is near");
}

void add_glitch_options(Table& table) {
  Section<&Job::look, &Look::glitch> rows(table, "Glitch");
  rows.add("glitch", &Glitch::on, on_switch(), "Now and then the resolution and colour jump, and rows slip");
  rows.need(&kNeedsGlitch);
  rows.add("glitch-amount", &Glitch::amount, amount(), "How violent a glitch is");
  rows.add("glitch-rate", &Glitch::per_second, number(0, 2), "Glitches a second");
  rows.add("glitch-length", &Glitch::length_seconds, number(0, 60), "Seconds that each one lasts");
}

}  // namespace

void add_look_options(Table& table) {
  add_panel_options(table);
  add_fade_options(table);
  add_night_vision_options(table);
  add_glitch_options(table);
}

}  // namespace lcdfx::settings
