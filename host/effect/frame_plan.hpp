#pragma once

#include "effect/colour.hpp"
#include "effect/fade.hpp"
#include "effect/night_vision.hpp"
#include "effect/panel.hpp"
#include "effect/subpixels.hpp"

namespace lcdfx::effect {

/// The cells along one axis.
struct AxisTables {
  int cells;
  /// For each pixel, and a margin past the edge that repeats the last.
  const std::int32_t* cell_of_pixel;
  /// Each cell's first pixel, then the frame's edge.
  const std::int32_t* edges;
  /// Where a centre or corner sample is taken.
  const float* sample_positions;

  [[nodiscard]] LCDFX_PORTABLE float centre(int cell) const {
    return 0.5F * to_float(edges[cell] + edges[cell + 1]);
  }
};

/// A Layout's tables, in the memory of the processor that reads them.
struct LayoutTables {
  AxisTables x, y;
  /// Rows of pixels that see the same mask share one line of it.
  const std::int32_t* mask_line_of_row;
  const float* mask;
  int mask_stride;

  [[nodiscard]] LCDFX_PORTABLE const float* mask_line(int line, int channel) const {
    return mask + (static_cast<std::ptrdiff_t>(line) * 3 + channel) * mask_stride;
  }
};

/// Everything that a back end needs for one frame, as plain values that a kernel can take.
///
/// A back end works in three steps. It samples the source into a grid of cells; it tones the cells, if
/// anything asks for that; and it shades the target's pixels from the cells, the mask and the fade.
struct FramePlan {
  Frame source;
  /// May be one pixel larger than the source, whose edge is then repeated. No planes: only measure grey.
  Frame target;
  Decoding decoding;
  Encoding encoding;
  LayoutTables layout;
  Sampling sampling;
  GreyWindow grey;
  NightVisionPlan night_vision;
  Size halo_nodes;
  GlitchPlan glitch;
  PanelPlan panel;
  MaskPlan mask;
  FadePlan fade;
  bool beyond_original;
  bool show_fade;

  [[nodiscard]] LCDFX_PORTABLE bool draws() const { return target.planes[0] != nullptr; }
  [[nodiscard]] LCDFX_PORTABLE bool needs_means() const {
    return sampling == Sampling::kMean || grey.frames > 0;
  }
  [[nodiscard]] LCDFX_PORTABLE bool has_halo() const { return night_vision.on && night_vision.halo > 0; }
  [[nodiscard]] LCDFX_PORTABLE bool tones() const {
    return night_vision.on || glitch.on || panel.palette_size > 0 || panel.backlight > 0 ||
           panel.oscillation > 0;
  }
  /// Only a glitch reads other cells than the one that is being toned.
  [[nodiscard]] LCDFX_PORTABLE bool tones_in_place() const { return !glitch.on; }

  /// Whether fading between two code values gives the code of the faded colour. Then the colours are
  /// encoded once for a whole run of rows, and a pixel costs one multiply-add for each channel.
  [[nodiscard]] LCDFX_PORTABLE bool fades_codes() const {
    const bool never_fades = fade.source == FadePlan::Source::kConstant && fade.constant_ramp <= 0;
    return !beyond_original && (encoding.transfer == Transfer::kSdr || never_fades);
  }
  [[nodiscard]] LCDFX_PORTABLE float gain(const GreySum* history) const {
    return night_vision.on && night_vision.gain == 0 ? automatic_gain(history, grey) : night_vision.gain;
  }
};

}  // namespace lcdfx::effect
