#pragma once

#include <span>

#include "depth/depth.hpp"

// Depth maps as planes of samples.
namespace lcdfx::depth {

using SharedFrame = std::shared_ptr<const AVFrame>;

inline Size size_of(const AVFrame& frame) { return {frame.width, frame.height}; }
inline Size size_of(const DepthMap& map) { return {map.width, map.height}; }
inline std::size_t area_of(Size size) { return static_cast<std::size_t>(size.width) * size.height; }

template <class Sample>
inline constexpr DepthMap::Sample kSampleOf = sizeof(Sample) == 1   ? DepthMap::Sample::kUint8
                                              : sizeof(Sample) == 2 ? DepthMap::Sample::kUint16
                                                                    : DepthMap::Sample::kFloat;

/// Calls `use` with a value of the type that the map's samples have.
template <class Use>
auto with_sample_type(const DepthMap& map, Use use) {
  if (map.sample == DepthMap::Sample::kUint8) return use(std::uint8_t{});
  if (map.sample == DepthMap::Sample::kUint16) return use(std::uint16_t{});
  return use(float{});
}

template <class Sample>
const Sample* row_of(const DepthMap& map, int y) {
  return reinterpret_cast<const Sample*>(map.data + y * map.stride_bytes);
}

/// Makes maps out of the memory of those that were let go.
class MapPool {
 public:
  /// `fill(y, row)` writes each row. The map means what `like` does.
  template <class Sample, class Fill>
  HeldMap make(Size size, DepthMap like, Fill fill) {
    const std::shared_ptr<AVBufferRef> buffer = take(area_of(size) * sizeof(Sample));
    like.data = buffer->data;
    like.stride_bytes = size.width * static_cast<std::ptrdiff_t>(sizeof(Sample));
    like.width = size.width;
    like.height = size.height;
    like.sample = kSampleOf<Sample>;
    for (int y = 0; y < size.height; ++y)
      fill(y, reinterpret_cast<Sample*>(buffer->data + y * like.stride_bytes));
    return {like, buffer};
  }

 private:
  std::shared_ptr<AVBufferRef> take(std::size_t bytes);

  std::unique_ptr<AVBufferPool, media::FreeByAddress<av_buffer_pool_uninit>> pool_;
  std::size_t bytes_ = 0;
};

HeldMap turned(const DepthMap& map, media::Orientation turn, MapPool& pool);

/// Adds the distances at an even grid of points, leaving out the holes.
void collect_distances(const DepthMap& map, std::vector<float>& distances);

/// The value that `share` of the others lie below. Reorders them. There must be at least one.
float percentile(std::span<float> values, double share);

}  // namespace lcdfx::depth
