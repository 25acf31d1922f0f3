#pragma once

#include <optional>
#include <vector>

#include "effect/drawn_mask.hpp"
#include "effect/frame_plan.hpp"

namespace lcdfx::effect {

/// Tables run this many pixels past the frame's edge, so that loops can work in whole vectors.
inline constexpr int kTableMargin = 32;

/// Everything that decides a Layout, apart from the tile.
struct LayoutRequest {
  Size frame;
  Pitch pitch_x, pitch_y;
  Sampling sampling = Sampling::kMean;
  /// The pixels that share one chroma sample in the target.
  Size chroma_block{1, 1};
  double strength = 1;
  std::optional<double> boost;

  bool operator==(const LayoutRequest&) const = default;
};

/// Which cell each pixel lies in, and the mask's value there. Built once and used for many frames.
class Layout {
 public:
  Layout(const LayoutRequest& request, const MaskTile& tile);

  [[nodiscard]] const LayoutRequest& request() const { return request_; }
  [[nodiscard]] float largest_mask_value() const { return largest_mask_value_; }

  /// `place(vector)` returns a pointer to that table, or to a copy of it on another processor.
  template <class Place>
  [[nodiscard]] LayoutTables tables(Place place) const {
    const auto tables_of = [&](const Axis& axis) {
      return AxisTables{static_cast<int>(axis.sample_positions.size()), place(axis.cell_of_pixel),
                        place(axis.edges), place(axis.sample_positions)};
    };
    return {tables_of(x_), tables_of(y_), place(mask_line_of_row_), place(mask_), mask_stride_};
  }

 private:
  struct Axis {
    Axis(int pixels, Pitch pitch, double sample_offset_cells);

    std::vector<std::int32_t> cell_of_pixel;
    std::vector<std::int32_t> edges;
    std::vector<float> sample_positions;
  };

  LayoutRequest request_;
  Axis x_, y_;
  std::vector<std::int32_t> mask_line_of_row_;
  std::vector<float> mask_;
  int mask_stride_;
  float largest_mask_value_ = 0;
};

}  // namespace lcdfx::effect
