#pragma once

#include "effect/frame_plan.hpp"

// The order of everything that happens to a cell between sampling and the mask. Each step is a function
// of the cell's colour and its column.
namespace lcdfx::effect {

/// Until the tint, the goggles' light travels in the red channel.
template <class Each>
LCDFX_PORTABLE void see_by_night(const FramePlan& plan, const CellGrid& cells, const HaloGrid& halo,
                                 float gain, int row, Each each) {
  const NightVisionPlan night = plan.night_vision;
  const AxisTables columns = plan.layout.x;
  const float y = plan.layout.y.centre(row);
  const auto off_centre = [&](int column) { return pixels_off_centre(night, columns.centre(column), y); };
  const auto each_light = [&](auto step) {
    each([&](Rgb c, int column) { return Rgb{step(c.r, column), c.g, c.b}; });
  };

  each([&](Rgb c, int) { return Rgb{grey_of(c) * gain, c.g, c.b}; });
  if (night.lamp > 0) {
    each([&](Rgb c, int column) {
      return Rgb{c.r, rough_fade_at(plan.fade, columns.centre(column), y), c.b};
    });
    each([&](Rgb c, int column) { return Rgb{c.r * lamp_light(night, off_centre(column), c.g), c.g, c.b}; });
  }
  if (night.halo > 0) {
    each_light(
        [&](float light, int column) { return light + 2 * night.halo * halo_at(halo, cells, column, row); });
  }
  if (night.grain > 0)
    each_light([&](float light, int column) { return with_grain(night, light, column, row); });
  if (night.soft_highlights) {
    each([&](Rgb c, int) { return per_channel(night.tint * c.r, [](float v) { return soft_clip(v); }); });
  } else {
    each([&](Rgb c, int) { return clamp(night.tint * c.r, 1); });
  }
  if (night.vignette > 0)
    each([&](Rgb c, int column) { return c * vignette_light(night, off_centre(column)); });
  if (night.tube) each([&](Rgb c, int column) { return c * tube_light(night, off_centre(column)); });
}

/// Tones one row of `cells`, whose own colours the steps start from.
template <class Each>
LCDFX_PORTABLE void tone(const FramePlan& plan, const CellGrid& cells, const HaloGrid& halo, float gain,
                         int row, Each each) {
  const GlitchPlan glitch = plan.glitch;
  const PanelPlan& panel = plan.panel;
  const float peak = plan.decoding.peak;

  if (glitch.on) each([&](Rgb, int column) { return slipped(glitch, cells, column, row); });
  if (plan.night_vision.on) see_by_night(plan, cells, halo, gain, row, each);
  if (panel.palette_size > 0) each([&](Rgb c, int column) { return in_palette(panel, c, column, row); });
  if (panel.oscillation > 0)
    each([&](Rgb c, int column) { return clamp(oscillated(panel, c, column, row), peak); });
  if (glitch.on) each([&](Rgb c, int) { return clamp(discoloured(glitch, c), peak); });
  if (panel.backlight > 0) each([&](Rgb c, int) { return backlit(panel, c); });
}

}  // namespace lcdfx::effect
