#include "effect/layout.hpp"

#include <algorithm>

namespace lcdfx::effect {
namespace {

/// Below 6 pixels, a stripe is narrower than a chroma sample and loses most of its colour.
bool is_too_small_for_chroma(Pitch pitch) { return pitch.cell_pixels() < 6; }

Rgb boost_for(const LayoutRequest& request, const DrawnMask& mask) {
  if (request.boost) return splat(to_float(*request.boost));
  const bool small = is_too_small_for_chroma(request.pitch_x) || is_too_small_for_chroma(request.pitch_y);
  return automatic_boost(mask, small ? request.chroma_block : Size{1, 1});
}

}  // namespace

// A cell smaller than a pixel may hold none. Those are left out, so the cells are numbered anew.
Layout::Axis::Axis(int pixels, Pitch pitch, double sample_offset_cells) {
  std::int64_t previous = -1;
  for (int pixel = 0; pixel < pixels; ++pixel) {
    const std::int64_t cell = (2 * pixel + 1) * pitch.cells / (2 * pitch.pixels);
    if (cell != previous) {
      edges.push_back(pixel);
      sample_positions.push_back(
          to_float((static_cast<double>(cell) + sample_offset_cells) * pitch.cell_pixels()));
      previous = cell;
    }
    cell_of_pixel.push_back(static_cast<int>(edges.size()) - 1);
  }
  edges.push_back(pixels);
  cell_of_pixel.resize(pixels + kTableMargin, cell_of_pixel.back());
}

Layout::Layout(const LayoutRequest& request, const MaskTile& tile)
    : request_(request),
      x_(request.frame.width, request.pitch_x, request.sampling == Sampling::kCorner ? 1 : 0.5),
      y_(request.frame.height, request.pitch_y, request.sampling == Sampling::kCorner ? 0 : 0.5),
      mask_stride_((request.frame.width / kTableMargin + 2) * kTableMargin) {
  DrawnMask drawn = draw_mask(tile, request.frame, request.pitch_x, request.pitch_y);
  for (std::vector<Rgb>& line : drawn.lines) {
    for (Rgb& value : line) value = mix(splat(1), value, to_float(request.strength));
  }
  const Rgb boost = boost_for(request, drawn);

  mask_.reserve(drawn.lines.size() * 3 * mask_stride_);
  for (const std::vector<Rgb>& line : drawn.lines) {
    for (const auto channel : {&Rgb::r, &Rgb::g, &Rgb::b}) {
      for (int x = 0; x < mask_stride_; ++x) {
        mask_.push_back(std::max(0.0F, line[std::min(x, request.frame.width - 1)].*channel * boost.*channel));
      }
    }
  }
  largest_mask_value_ = *std::max_element(mask_.begin(), mask_.end());
  // Rounding must not lift a mask over 1, because white cells would then be softened.
  if (largest_mask_value_ < 1.0001F) largest_mask_value_ = std::min(largest_mask_value_, 1.0F);
  mask_line_of_row_ = std::move(drawn.line_of_row);
  mask_line_of_row_.resize(request.frame.height + kTableMargin, mask_line_of_row_.back());
}

}  // namespace lcdfx::effect
