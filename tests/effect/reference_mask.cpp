#include <map>

#include "effect/reference.hpp"

namespace lcdfx::test::reference {
namespace {

/// Each letter is a texel: red, green, blue, white or dark.
Texture spelled(int cells, const std::vector<std::string>& rows) {
  const std::map<char, Colour> inks{
      {'R', {1, 0, 0}}, {'G', {0, 1, 0}}, {'B', {0, 0, 1}}, {'W', {1, 1, 1}}, {'.', {0, 0, 0}}};
  Texture texture{{static_cast<int>(rows[0].size()), static_cast<int>(rows.size())}, {cells, cells}, {}};
  for_each_pixel(texture.size, [&](int x, int y) { texture.texels.push_back(inks.at(rows[y][x])); });
  return texture;
}

/// Five lit rows and a dark one, for each row given.
std::vector<std::string> with_gaps(const std::vector<std::string>& lit_rows) {
  std::vector<std::string> rows;
  for (const std::string& lit : lit_rows) {
    rows.insert(rows.end(), 5, lit);
    rows.emplace_back(lit.size(), '.');
  }
  return rows;
}

Texture round_led() {
  Texture texture{{48, 48}, {1, 1}, {}};
  for_each_pixel(texture.size, [&](int x, int y) {
    const double lit = ease((0.48 - std::hypot(x - 23.5, y - 23.5) / 48) / 0.16);
    texture.texels.push_back({lit, lit, lit});
  });
  return texture;
}

/// The mean over a pixel of `texel(i)`, where the texels repeat and `count` of them span `cells` cells.
template <class Texel>
Colour mean_under_pixel(int pixel, Spacing spacing, int count, int cells, Texel texel) {
  const double length = count / (cells * spacing.cell_size());
  const double begin = pixel * length;
  const double end = begin + length;
  Colour sum{};
  for (auto i = static_cast<int>(begin); i < end; ++i) {
    const double overlap = std::min(end, i + 1.0) - std::max<double>(begin, i);
    const Colour value = texel(i % count);
    sum = channels([&](int c) { return sum[c] + value[c] * overlap / length; });
  }
  return sum;
}

Grid<Colour> area_averaged(const Texture& texture, Size frame, Spacing across, Spacing down) {
  const Grid<Colour> rows({texture.size.width, frame.height}, [&](int column, int y) {
    return mean_under_pixel(y, down, texture.size.height, texture.cells.height,
                            [&](int row) { return texture.texels[row * texture.size.width + column]; });
  });
  return {frame, [&](int x, int y) {
            return mean_under_pixel(x, across, texture.size.width, texture.cells.width,
                                    [&](int column) { return rows.at(column, y); });
          }};
}

/// The mean light of a boosted mask, once each pixel has its own luma and its block's chroma.
Colour light_of_mask(const Grid<Colour>& mask, const Colour& boost, Size block) {
  const auto boosted = [&](int x, int y) {
    return channels([&](int c) { return mask.at(x, y)[c] * boost[c]; });
  };
  const Size whole{(mask.size().width + block.width - 1) / block.width * block.width,
                   (mask.size().height + block.height - 1) / block.height * block.height};
  Colour sum{};
  for_each_pixel(whole, [&](int x, int y) {
    const double shared_x = x - x % block.width + block.width / 2.0;
    const double shared_y = y - y % block.height + block.height / 2.0;
    const Colour shared = bilinear(whole, shared_x, shared_y, boosted, between);
    const double lift = luma(boosted(x, y)) - luma(shared);
    for (int c = 0; c < 3; ++c) sum[c] += std::pow(std::max(0.0, shared[c] + lift), 2.2);
  });
  return scaled(sum, 1.0 / (whole.width * whole.height));
}

Colour calibrated_boost(const Grid<Colour>& mask, Size block) {
  Colour boost{1, 1, 1};
  for (int round = 0; round < (block.width > 1 ? 12 : 1); ++round) {
    const Colour light = light_of_mask(mask, boost, block);
    boost =
        channels([&](int c) { return light[c] > 1e-6 ? boost[c] / std::pow(light[c], 1 / 2.2) : boost[c]; });
  }
  return boost;
}

Colour multiplied(const Colour& a, const Colour& m, double largest_mask, double peak) {
  const double p = largest(a) / peak;
  const bool can_clip = largest_mask > 1 + 1e-9 && p > 0;
  const double k = can_clip ? std::clamp((1 / p - 1) / (largest_mask - 1), 0.3, 1.0) : 1;
  const double divisor = std::max(1.0, p * (1 + k * (largest_mask - 1)));
  return channels([&](int c) { return a[c] * (1 + k * (m[c] - 1)) / divisor; });
}

double blended(Blend blend, double a, double d) {
  if (blend == Blend::kScreen) return 1 - (1 - a) * (1 - d);
  if (blend == Blend::kOverlay) return a < 0.5 ? 2 * a * d : 1 - 2 * (1 - a) * (1 - d);
  return (1 - 2 * d) * a * a + 2 * d * a;
}

}  // namespace

Texture built_in_texture(const std::string& name) {
  static const std::map<std::string, Texture> kTextures{
      {"rgb", spelled(1, with_gaps({"RGB"}))},
      {"bgr", spelled(1, with_gaps({"BGR"}))},
      {"horizontal", spelled(1, {"RRRRR.", "GGGGG.", "BBBBB."})},
      {"rgbw", spelled(1, with_gaps({"RRRRR.GGGGG.", "WWWWW.BBBBB."}))},
      {"pentile", spelled(2, with_gaps({"RRGBBG", "BBGRRG"}))},
      {"led", round_led()},
      {"grid", spelled(1, with_gaps({"WWWWW."}))},
      {"none", spelled(1, {"W"})}};
  return kTextures.at(name);
}

Grid<Colour> mask_values(const Look& look, const Texture& texture, Size frame, Spacing across, Spacing down,
                         Size chroma_block) {
  if (look.blend != Blend::kMultiply) return area_averaged(texture, frame, across, down);
  const Grid<Colour> means = area_averaged(texture, frame, across, down);
  const Grid<Colour> weakened(frame, [&](int x, int y) {
    return between({1, 1, 1}, means.at(x, y), look.strength);
  });
  const bool small = std::min(across.cell_size(), down.cell_size()) < 6;
  const Colour boost = look.boost ? scaled({1, 1, 1}, *look.boost)
                                  : calibrated_boost(weakened, small ? chroma_block : Size{1, 1});
  return {frame,
          [&](int x, int y) { return channels([&](int c) { return boost[c] * weakened.at(x, y)[c]; }); }};
}

Colour through_mask(const Look& look, const Colour& a, const Colour& mask, double largest_mask, double peak) {
  if (look.blend == Blend::kMultiply) return multiplied(a, mask, largest_mask, peak);
  return between(a, channels([&](int c) { return peak * blended(look.blend, a[c] / peak, mask[c]); }),
                 look.strength);
}

}  // namespace lcdfx::test::reference
