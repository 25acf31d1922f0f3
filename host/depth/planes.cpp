#include "depth/planes.hpp"

#include <algorithm>

namespace lcdfx::depth {

std::shared_ptr<AVBufferRef> MapPool::take(std::size_t bytes) {
  if (bytes > bytes_) {
    pool_.reset(media::allocated(av_buffer_pool_init(bytes, nullptr)));
    bytes_ = bytes;
  }
  return media::BufferPtr(media::allocated(av_buffer_pool_get(pool_.get())));
}

HeldMap turned(const DepthMap& map, media::Orientation turn, MapPool& pool) {
  const Size size = turn.apply(size_of(map));
  return with_sample_type(map, [&]<class Sample>(Sample) {
    const std::ptrdiff_t next_row = map.stride_bytes / static_cast<std::ptrdiff_t>(sizeof(Sample));
    const std::ptrdiff_t across = turn.transposed ? next_row : 1;
    const std::ptrdiff_t down = turn.transposed ? 1 : next_row;
    const std::ptrdiff_t step = turn.mirrored ? -across : across;
    return pool.make<Sample>(size, map, [&](int y, Sample* row) {
      const Sample* first = row_of<Sample>(map, 0) + (turn.flipped ? size.height - 1 - y : y) * down +
                            (turn.mirrored ? size.width - 1 : 0) * across;
      for (int x = 0; x < size.width; ++x) row[x] = first[x * step];
    });
  });
}

void collect_distances(const DepthMap& map, std::vector<float>& distances) {
  constexpr int kPointsPerSide = 256;
  with_sample_type(map, [&]<class Sample>(Sample) {
    for (int y = 0; y < map.height; y += 1 + map.height / kPointsPerSide) {
      for (int x = 0; x < map.width; x += 1 + map.width / kPointsPerSide) {
        const auto sample = static_cast<float>(row_of<Sample>(map, y)[x]);
        const float distance = sample * map.scale + map.offset;
        if (!map.has_holes || (sample > 0 && distance < DepthMap::kFarthestMetres))
          distances.push_back(distance);
      }
    }
  });
}

float percentile(std::span<float> values, double share) {
  const auto place = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

}  // namespace lcdfx::depth
