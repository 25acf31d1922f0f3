#include "media/frame_index.hpp"

#include <algorithm>

namespace lcdfx::media {

std::int64_t FrameIndex::count_before(std::int64_t ticks) const {
  return std::lower_bound(frames.begin(), frames.end(), ticks) - frames.begin();
}

bool FrameIndex::has_constant_rate() const {
  if (frames.size() < 2) return regular;
  const double period =
      static_cast<double>(frames.back() - frames.front()) / static_cast<double>(frames.size() - 1);
  // Times rounded to milliseconds make equal gaps differ by a tick.
  return std::adjacent_find(frames.begin(), frames.end(), [&](std::int64_t a, std::int64_t b) {
           return std::abs(static_cast<double>(b - a) - period) > period / 4;
         }) == frames.end();
}

FrameIndex scan_frames(const InputSettings& input, const StopRequested& stop, std::int64_t until_ticks) {
  Demuxer demuxer(input, stop);
  const AVStream& video = demuxer.video();
  demuxer.keep_only([&](const AVStream& stream) { return &stream == &video; });
  FrameIndex index{.time_base = video.time_base};
  while (const PacketPtr packet = demuxer.read()) {
    if (packet->stream_index != video.index) continue;
    if (packet->dts != AV_NOPTS_VALUE && packet->dts > until_ticks) break;
    if ((packet->flags & AV_PKT_FLAG_DISCARD) != 0) continue;
    index.regular &= packet->pts != AV_NOPTS_VALUE;
    index.frames.push_back(packet->pts);
    if ((packet->flags & AV_PKT_FLAG_KEY) != 0) index.keyframes.push_back(packet->pts);
  }
  index.count = std::ssize(index.frames);
  std::sort(index.frames.begin(), index.frames.end());
  index.regular &= !demuxer.clock_was_reset() && video.start_time != AV_NOPTS_VALUE &&
                   std::adjacent_find(index.frames.begin(), index.frames.end()) == index.frames.end() &&
                   std::is_sorted(index.keyframes.begin(), index.keyframes.end());
  if (!index.regular) index.frames = index.keyframes = {};
  return index;
}

}  // namespace lcdfx::media
