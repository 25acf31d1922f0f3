#pragma once

#include "depth/estimate/grid.hpp"

// Carries an estimate from the frame that it was made for to a frame nearby.
namespace lcdfx::depth {

/// A frame as a tiny grey picture, in which motion is found.
class Guide {
 public:
  /// For frames that are `shape` times as wide as high.
  static Size size_for(double shape);

  explicit Guide(const AVFrame& grey);

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] std::ptrdiff_t stride() const { return padded_.size.width; }

  /// Also for a point up to kBorder outside, where the edge repeats.
  [[nodiscard]] const std::uint8_t* at(int x, int y) const { return padded_.row(y + kBorder) + x + kBorder; }

 private:
  static constexpr int kBorder = 40;

  Size size_;
  Grid<std::uint8_t> padded_;
};

/// Whether `after` shows another scene, rather than the same one moved or lit differently.
bool is_cut(const Guide& before, const Guide& after);

struct Layer {
  const Field* field;
  /// Of the frame that the field belongs to.
  const Guide* guide;
  float weight;
};

/// The weighted mean of the layers, each moved to where its picture lies in `target`. Where a layer's picture
/// is not found there, it counts for less. Where none is, the first stays unmoved. All have one size.
Field blend_onto(const Guide& target, const std::vector<Layer>& layers);

}  // namespace lcdfx::depth
