#include "effect/drawn_mask.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "effect/colour.hpp"
#include "effect/glitch.hpp"

namespace lcdfx::effect {
namespace {

/// One axis of a tile, measured in units that make both a pixel and a texel whole numbers.
class TileAxis {
 public:
  TileAxis(int texels, int cells, Pitch pitch)
      : texels_(texels), texel_length_(pitch.pixels * cells), pixel_length_(pitch.cells * texels) {}

  /// After this many pixels the pattern repeats exactly.
  [[nodiscard]] std::int64_t period() const { return tile_length() / std::gcd(tile_length(), pixel_length_); }

  /// Calls `add(texel, share)` for each texel under a pixel.
  template <class Add>
  void under_pixel(int pixel, Add add) const {
    const auto share = [&](std::int64_t length) { return to_float(length) / to_float(pixel_length_); };
    const std::int64_t whole_tiles = pixel_length_ / tile_length();
    for (int texel = 0; whole_tiles > 0 && texel < texels_; ++texel)
      add(texel, share(whole_tiles * texel_length_));
    std::int64_t position = pixel * pixel_length_;
    const std::int64_t end = position + pixel_length_ % tile_length();
    while (position < end) {
      const std::int64_t texel = position / texel_length_;
      const std::int64_t next = std::min(end, (texel + 1) * texel_length_);
      add(static_cast<int>(texel % texels_), share(next - position));
      position = next;
    }
  }

 private:
  [[nodiscard]] std::int64_t tile_length() const { return texel_length_ * texels_; }

  int texels_;
  std::int64_t texel_length_;
  std::int64_t pixel_length_;
};

std::vector<Rgb> draw_line(const std::vector<Rgb>& texels, const TileAxis& axis, int width) {
  std::vector<Rgb> line(width, splat(0));
  const std::int64_t period = axis.period();
  for (int x = 0; x < width; ++x) {
    if (x >= period) {
      line[x] = line[x - period];
    } else {
      axis.under_pixel(x, [&](int texel, float share) { line[x] = line[x] + texels[texel] * share; });
    }
  }
  return line;
}

/// The mean of m ^ 2.2 over the mask.
Rgb mean_light(const DrawnMask& mask, Rgb boost, Size block) {
  std::map<std::array<int, 2>, int> row_groups;
  const int height = static_cast<int>(mask.line_of_row.size());
  for (int y = 0; y < height; y += block.height) {
    ++row_groups[{mask.line_of_row[y], mask.line_of_row[std::min(y + block.height, height) - 1]}];
  }
  std::array<double, 3> sum{};
  double count = 0;
  for (const auto& [lines, repeats] : row_groups) {
    const std::vector<Rgb>& upper = mask.lines[lines[0]];
    const std::vector<Rgb>& lower = mask.lines[lines[1]];
    const int width = static_cast<int>(upper.size());
    for (int left = 0; left < width; left += block.width) {
      const int right = std::min(left + block.width, width) - 1;
      const std::array<Rgb, 4> pixels{upper[left], upper[right], lower[left], lower[right]};
      const Rgb mean = (pixels[0] + pixels[1] + pixels[2] + pixels[3]) * boost * 0.25F;
      Rgb light = splat(0);
      for (const Rgb& pixel : pixels) {
        const Rgb seen = mean + splat(luma_of(pixel * boost) - luma_of(mean));
        light = light + per_channel(seen, [](float m) { return power(m, kGamma); });
      }
      sum = {sum[0] + light.r * to_float(repeats), sum[1] + light.g * to_float(repeats),
             sum[2] + light.b * to_float(repeats)};
      count += 4.0 * repeats;
    }
  }
  return {to_float(sum[0] / count), to_float(sum[1] / count), to_float(sum[2] / count)};
}

}  // namespace

DrawnMask draw_mask(const MaskTile& tile, Size frame, Pitch pitch_x, Pitch pitch_y) {
  const TileAxis across(tile.size.width, tile.cells.width, pitch_x);
  const TileAxis down(tile.size.height, tile.cells.height, pitch_y);
  DrawnMask mask;
  std::map<std::string, int> line_of_texels;
  for (int y = 0; y < frame.height; ++y) {
    if (y >= down.period()) {
      mask.line_of_row.push_back(mask.line_of_row[y - down.period()]);
      continue;
    }
    std::vector<Rgb> texels(tile.size.width, splat(0));
    down.under_pixel(y, [&](int row, float share) {
      const Rgb* source = &tile.texels[row * texels.size()];
      for (std::size_t x = 0; x < texels.size(); ++x) texels[x] = texels[x] + source[x] * share;
    });
    const std::string bytes(reinterpret_cast<const char*>(texels.data()), texels.size() * sizeof(Rgb));
    const auto [known, is_new] = line_of_texels.emplace(bytes, static_cast<int>(mask.lines.size()));
    if (is_new) mask.lines.push_back(draw_line(texels, across, frame.width));
    mask.line_of_row.push_back(known->second);
  }
  return mask;
}

Rgb automatic_boost(const DrawnMask& mask, Size chroma_block) {
  // Shared chroma mixes the channels, so that each one's factor moves the others' light.
  const int rounds = chroma_block == Size{1, 1} ? 1 : 12;
  Rgb boost = splat(1);
  for (int round = 0; round < rounds; ++round) {
    const Rgb factor = per_channel(mean_light(mask, boost, chroma_block), [](float light) {
      return light > 1e-6F ? std::pow(light, -1 / kGamma) : 1.0F;
    });
    boost = boost * factor;
    if (brightest(per_channel(factor, [](float f) { return std::abs(f - 1); })) < 1e-4F) break;
  }
  return boost;
}

}  // namespace lcdfx::effect
