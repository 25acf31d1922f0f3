#include "depth/colour_map.hpp"

extern "C" {
#include <libavutil/intreadwrite.h>
}

#include <algorithm>
#include <cmath>

namespace lcdfx::depth {
namespace {

using Rgb = std::array<std::uint8_t, 3>;

constexpr int kKnownColourBits = 18;

/// Joins evenly spaced colours with straight lines.
ColourMap map_through(const char* name, std::initializer_list<std::uint32_t> stops) {
  ColourMap map{name, {}};
  for (int level = 0; level < 256; ++level) {
    const double place = level * static_cast<double>(stops.size() - 1) / 255;
    const std::size_t before = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    for (int c = 0; c < 3; ++c) {
      const auto channel = [&](std::size_t stop) { return (stops.begin()[stop] >> (16 - 8 * c)) & 0xFF; };
      map.channels[c][level] = static_cast<std::int16_t>(
          std::lround(std::lerp(channel(before), channel(before + 1), place - static_cast<double>(before))));
    }
  }
  return map;
}

/// Each runs from far to near, as the estimators use it.
const std::array<ColourMap, 2>& known_colour_maps() {
  static const std::array kMaps{
      // Every 15th colour of Nathaniel Smith and Stefan van der Walt's map (CC0).
      map_through("inferno",
                  {0x000004, 0x0A0722, 0x1E0C45, 0x380962, 0x510E6C, 0x69166E, 0x801F6C, 0x982766, 0xB0315B,
                   0xC63D4D, 0xD94D3D, 0xE9612B, 0xF47918, 0xFA9407, 0xFCB014, 0xF8CD37, 0xF2EA69, 0xFCFFA4}),
      // Cynthia Brewer's colours (colorbrewer.org, Apache-2.0), reversed.
      map_through("Spectral", {0x5E4FA2, 0x3288BD, 0x66C2A5, 0xABDDA4, 0xE6F598, 0xFFFFBF, 0xFEE08B, 0xFDAE61,
                               0xF46D43, 0xD53E4F, 0x9E0142})};
  return kMaps;
}

/// The squared distance to the map's nearest colour, times 256, plus that colour's level.
int nearest_on(const ColourMap& map, Rgb colour) {
  int best = INT32_MAX;
  for (int level = 0; level < 256; ++level) {
    const int red = map.channels[0][level] - colour[0];
    const int green = map.channels[1][level] - colour[1];
    const int blue = map.channels[2][level] - colour[2];
    best = std::min(best, (red * red + green * green + blue * blue) * 256 + level);
  }
  return best;
}

std::vector<Rgb> some_colours(const AVFrame& frame, AVColorSpace matrix) {
  Scaler scaler(AV_PIX_FMT_RGBA, SWS_POINT | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP | SWS_ACCURATE_RND);
  // swscale cannot shrink by much more than a hundred times.
  const auto side = [](int whole) { return std::max(std::min(whole, 48), whole / 64); };
  const AVFrame& small = scaler.scale(frame, {side(frame.width), side(frame.height)}, matrix);
  std::vector<Rgb> colours;
  for (int y = 0; y < small.height; ++y) {
    const std::uint8_t* pixel = bytes_of_row(small, y);
    for (int x = 0; x < small.width; ++x, pixel += 4) colours.push_back({pixel[0], pixel[1], pixel[2]});
  }
  return colours;
}

template <class Measure>
double mean_over(const std::vector<Rgb>& colours, Measure measure) {
  double sum = 0;
  for (const Rgb colour : colours) sum += measure(colour);
  return sum / static_cast<double>(colours.size());
}

double distance_from_grey(Rgb colour) {
  const double grey = (colour[0] + colour[1] + colour[2]) / 3.0;
  return std::hypot(colour[0] - grey, colour[1] - grey, colour[2] - grey);
}

}  // namespace

bool is_blank(const AVFrame& frame) {
  const std::vector<Rgb> colours = some_colours(frame, frame.colorspace);
  return std::ranges::all_of(colours, [first = colours.front()](Rgb colour) {
    return std::abs(colour[0] - first[0]) + std::abs(colour[1] - first[1]) + std::abs(colour[2] - first[2]) <
           24;
  });
}

std::optional<Colouring> colouring_of(const AVFrame& frame, const std::string& name) {
  // Mean distances in 8-bit code values. They allow for a lossy codec, and a small logo.
  constexpr double kPlainlyGrey = 1;
  constexpr double kMostOffGrey = 6;
  constexpr double kMostOffMap = 12;
  double least_error = mean_over(some_colours(frame, frame.colorspace), distance_from_grey);
  if (least_error < kPlainlyGrey) return std::nullopt;

  std::optional<Colouring> best;
  for (const AVColorSpace matrix : {frame.colorspace, AVCOL_SPC_SMPTE170M, AVCOL_SPC_BT709}) {
    const std::vector<Rgb> colours = some_colours(frame, matrix);
    for (const ColourMap& map : known_colour_maps()) {
      const double error =
          mean_over(colours, [&](Rgb colour) { return std::sqrt(nearest_on(map, colour) >> 8); });
      if (error >= least_error) continue;
      least_error = error;
      best = Colouring{&map, matrix};
    }
  }
  if (least_error < (best ? kMostOffMap : kMostOffGrey)) return best;
  throw Error(
      name +
      ": its colours are neither grey nor the inferno or Spectral map, so they cannot be read as depth; "
      "save the depth as grey, or if it shares the frame with the picture, name its side, as in --depth "
      "right");
}

// An entry that was never written must be true too, so they all start as black.
ColourReader::ColourReader(Colouring colouring)
    : colouring_(colouring), known_(1U << kKnownColourBits, nearest_on(*colouring.map, {}) & 0xFF) {}

HeldMap ColourReader::levels_of(const AVFrame& frame, MapPool& pool) {
  // Large videos keep colour for only every other pixel and row, and the fade needs no more.
  constexpr std::size_t kLargePixels = 1'000'000;
  const int step = area_of(size_of(frame)) > kLargePixels ? 2 : 1;
  const AVFrame& colours = scaler_.scale(
      frame, {(frame.width + step - 1) / step, (frame.height + step - 1) / step}, colouring_.matrix);
  std::uint32_t* const known = known_.data();
  return pool.make<std::uint8_t>(
      size_of(colours), {}, [&, known, width = colours.width](int y, std::uint8_t* row) {
        const std::uint8_t* pixel = bytes_of_row(colours, y);
        for (int x = 0; x < width; ++x, pixel += 4) {
          const std::uint32_t colour = AV_RL32(pixel) << 8;
          std::uint32_t& entry = known[(colour * 0x9E3779B1U) >> (32 - kKnownColourBits)];
          if ((entry & ~0xFFU) != colour)
            entry = colour | (nearest_on(*colouring_.map, {pixel[0], pixel[1], pixel[2]}) & 0xFF);
          row[x] = static_cast<std::uint8_t>(entry);
        }
      });
}

}  // namespace lcdfx::depth
