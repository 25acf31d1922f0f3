#include "depth/estimate/motion.hpp"

extern "C" {
#include <libavutil/pixelutils.h>
}

#include <algorithm>
#include <cmath>

#include "depth/scaler.hpp"

namespace lcdfx::depth {
namespace {

// In a guide's pixels. Blocks are centred on a grid, and each overlaps its neighbours by half.
constexpr int kBlockStep = 8;
constexpr int kBlockSide = 2 * kBlockStep;
constexpr int kReach = 16;
constexpr int kBlockPixels = kBlockSide * kBlockSide;

struct Match {
  int x, y;
  int dx = 0;
  int dy = 0;
  /// The mean difference that is left, in 8-bit code values.
  float residue = 0;
};

av_pixelutils_sad_fn find_block_comparison() {
  constexpr int kSideBits = 4;
  static_assert(1 << kSideBits == kBlockSide);
  const av_pixelutils_sad_fn found = av_pixelutils_get_sad_fn(kSideBits, kSideBits, 0, nullptr);
  if (found == nullptr) throw Error("--depth auto: needs an FFmpeg that was built with pixelutils");
  return found;
}

int block_difference(const Guide& source, const Guide& target, const Match& match) {
  static const av_pixelutils_sad_fn kSumOfDifferences = find_block_comparison();
  return kSumOfDifferences(source.at(match.x + match.dx - kBlockStep, match.y + match.dy - kBlockStep),
                           source.stride(), target.at(match.x - kBlockStep, match.y - kBlockStep),
                           target.stride());
}

/// Where the target's block at (x, y) lies in the source.
Match match_block(const Guide& source, const Guide& target, int x, int y) {
  // Noise would send flat blocks anywhere, so a move must clearly beat staying, and pays for each pixel.
  constexpr int kPricePerPixel = kBlockPixels / 16;
  Match best{x, y};
  int least = block_difference(source, target, best) * 7 / 8;
  const auto search = [&](Match centre, int reach, int step) {
    for (int dy = centre.dy - reach; dy <= centre.dy + reach; dy += step) {
      for (int dx = centre.dx - reach; dx <= centre.dx + reach; dx += step) {
        const int price = kPricePerPixel * (std::abs(dx) + std::abs(dy));
        if (price >= least) continue;
        const int cost = price + block_difference(source, target, {x, y, dx, dy});
        if (cost >= least) continue;
        least = cost;
        best = {x, y, dx, dy};
      }
    }
  };
  search(best, 1, 1);
  search({x, y}, kReach, 2);
  search(best, 1, 1);
  best.residue = static_cast<float>(block_difference(source, target, best)) / kBlockPixels;
  return best;
}

std::vector<Match> match_blocks(const Guide& source, const Guide& target) {
  std::vector<Match> matches;
  for (int y = 0; y < target.size().height + kBlockStep; y += kBlockStep) {
    for (int x = 0; x < target.size().width + kBlockStep; x += kBlockStep)
      matches.push_back(&source == &target ? Match{x, y} : match_block(source, target, x, y));
  }
  return matches;
}

/// A block's extent along one side of a field.
struct Span {
  float centre, radius;
  int shift, begin, end;

  /// Covers only the pixels that come from inside the field.
  Span(int place, int motion, int guide_side, int field_side) {
    const float scale = static_cast<float>(field_side) / static_cast<float>(guide_side);
    centre = static_cast<float>(place) * scale - 0.5F;
    radius = kBlockStep * scale;
    shift = static_cast<int>(std::lround(static_cast<float>(motion) * scale));
    begin = std::max({0, -shift, static_cast<int>(std::ceil(centre - radius))});
    end = std::min({field_side, field_side - shift, static_cast<int>(std::ceil(centre + radius))});
  }

  [[nodiscard]] float weight_at(int i) const { return 1 - std::abs(static_cast<float>(i) - centre) / radius; }
};

void add_block(const Layer& layer, const Match& match, Field& sums, Field& weights) {
  constexpr float kHalfTrustResidue = 6;
  const float doubt = match.residue / kHalfTrustResidue;
  const float trust = layer.weight / (1 + doubt * doubt);
  const Span across(match.x, match.dx, layer.guide->size().width, sums.size.width);
  const Span down(match.y, match.dy, layer.guide->size().height, sums.size.height);
  for (int y = down.begin; y < down.end; ++y) {
    const float row_weight = trust * down.weight_at(y);
    const float* moved = layer.field->row(y + down.shift);
    float* sum = sums.row(y);
    float* total = weights.row(y);
    for (int x = across.begin; x < across.end; ++x) {
      const float weight = row_weight * across.weight_at(x);
      sum[x] += weight * moved[x + across.shift];
      total[x] += weight;
    }
  }
}

/// 1 for pictures that differ only in brightness, and near 0 for unrelated ones.
double likeness(const Guide& first, const Guide& second) {
  // Keeps the noise of two flat pictures from counting as a difference.
  constexpr double kNoiseVariance = 16;
  std::array<std::int64_t, 5> sums{};
  for (int y = 0; y < first.size().height; ++y) {
    for (int x = 0; x < first.size().width; ++x) {
      const std::int64_t a = *first.at(x, y);
      const std::int64_t b = *second.at(x, y);
      sums = {sums[0] + a, sums[1] + b, sums[2] + a * a, sums[3] + b * b, sums[4] + a * b};
    }
  }
  const auto mean = [&](int i) {
    return static_cast<double>(sums[i]) / static_cast<double>(area_of(first.size()));
  };
  return (2 * (mean(4) - mean(0) * mean(1)) + kNoiseVariance) /
         (mean(2) - mean(0) * mean(0) + mean(3) - mean(1) * mean(1) + kNoiseVariance);
}

}  // namespace

Size Guide::size_for(double shape) { return size_with_area(160 * 88, shape, kBlockStep); }

Guide::Guide(const AVFrame& grey)
    : size_(size_of(grey)), padded_({grey.width + 2 * kBorder, grey.height + 2 * kBorder}) {
  static_assert(kBorder > kReach + kBlockSide);
  for (int y = 0; y < padded_.size.height; ++y) {
    const std::uint8_t* row = bytes_of_row(grey, std::clamp(y - kBorder, 0, grey.height - 1));
    std::uint8_t* end = std::copy_n(row, grey.width, std::fill_n(padded_.row(y), kBorder, row[0]));
    std::fill_n(end, kBorder, row[grey.width - 1]);
  }
}

bool is_cut(const Guide& before, const Guide& after) {
  // Two views of one game level are about this alike at most, and so are the frames of a very quick turn.
  constexpr double kMostAlikeAcrossCut = 0.6;
  if (likeness(before, after) > kMostAlikeAcrossCut) return false;
  double still = 0;
  double moved = 0;
  for (const Match& match : match_blocks(before, after)) {
    still += static_cast<double>(block_difference(before, after, {match.x, match.y})) / kBlockPixels;
    moved += match.residue;
  }
  return moved > still / 2;
}

Field blend_onto(const Guide& target, const std::vector<Layer>& layers) {
  const Field& unmoved = *layers.front().field;
  Field sums(unmoved.size);
  Field weights(unmoved.size);
  for (const Layer& layer : layers) {
    for (const Match& match : match_blocks(*layer.guide, target)) add_block(layer, match, sums, weights);
  }
  constexpr float kUnmovedWeight = 1e-3F;
  for (std::size_t i = 0; i < sums.values.size(); ++i) {
    sums.values[i] =
        (sums.values[i] + kUnmovedWeight * unmoved.values[i]) / (weights.values[i] + kUnmovedWeight);
  }
  return sums;
}

}  // namespace lcdfx::depth
