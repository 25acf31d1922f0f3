#pragma once

#include <functional>
#include <random>

#include "effect/scene.hpp"

// Seeded pictures, depth maps and looks.
namespace lcdfx::test {

/// Does its own scaling, because the standard's distributions differ between libraries.
class Dice {
 public:
  explicit Dice(std::uint32_t seed) : engine_(seed) {}

  /// Both ends included.
  int whole(int low, int high) { return low + static_cast<int>(engine_() % (high - low + 1)); }
  double real(double low = 0, double high = 1) { return low + (high - low) * whole(0, 9999991) / 9999991; }
  bool one_in(int n) { return whole(1, n) == 1; }
  Size size(int width, int height) { return {whole(1, width), whole(1, height)}; }
  Colour colour() { return {real(), real(), real()}; }

  template <class Value>
  Value pick(const std::vector<Value>& values) {
    return values[whole(0, static_cast<int>(values.size()) - 1)];
  }

 private:
  std::mt19937 engine_;
};

inline const std::vector<std::string> kMaskNames{"rgb",     "bgr", "horizontal", "rgbw",
                                                 "pentile", "led", "grid",       "none"};
inline const std::vector kMatrices{Matrix::kBt601, Matrix::kBt709, Matrix::kBt2020, Matrix::kSmpte240,
                                   Matrix::kFcc};
inline const std::vector kSamplings{Sampling::kMean, Sampling::kCenter, Sampling::kCorner};
inline const std::vector kBlends{Blend::kMultiply, Blend::kScreen, Blend::kOverlay, Blend::kSoftLight};
inline const std::vector kDepthSamples{DepthMap::Sample::kUint8, DepthMap::Sample::kUint16,
                                       DepthMap::Sample::kFloat};

/// Gives each pixel the signal `colour_at(x, y)`.
void paint(Picture& picture, const std::function<Colour(int, int)>& colour_at);

Picture flat(Picture blank, const Colour& signal);

/// Patches of colour, some pure and some noisy enough to leave the legal range.
Picture patchwork(Dice& dice, Picture blank, double brightness = 1);

/// Hills that cross the whole fade. Holes, which 8-bit maps never have, are of every kind that the type has.
DepthPicture hills(Dice& dice, Size size, DepthMap::Sample sample, bool with_holes = false);

Padding any_padding(Dice& dice);
Texture any_texture(Dice& dice);

/// One patchwork, drawn with the default look into a picture like itself.
Scene plain_scene(Dice& dice, Size size, PixelFormat format = PixelFormat::nv12(), ColourSpace colour = {});

/// Every setting, format and layout is up to the dice.
Scene any_scene(Dice& dice, Size size);

}  // namespace lcdfx::test
