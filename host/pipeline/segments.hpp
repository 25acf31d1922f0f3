#pragma once

#include <vector>

#include "media/frame_index.hpp"

namespace lcdfx::pipeline {

/// The frames whose times are from `begin_ticks` up to, but not including, `end_ticks`.
struct Segment {
  std::int64_t begin_ticks = INT64_MIN;
  std::int64_t end_ticks = INT64_MAX;
  /// Where decoding must have begun for the first frame to come out right. Without one, it begins with
  /// the file, as it must where a time does not name a place.
  std::optional<std::int64_t> decode_from_ticks;
  /// How many of the file's frames come before the segment. Known if `decode_from_ticks` is set, and an
  /// index was there to count them.
  std::int64_t first_number = 0;

  bool operator==(const Segment&) const = default;
};

struct CutRules {
  /// How much each segment must decode before its first frame.
  std::int64_t look_back_ticks = 0;
  std::int64_t longest_ticks = 0;
  std::int64_t fewest_frames = 1;
  /// Toward the end, segments get shorter so that this many jobs finish together.
  int jobs = 1;
};

/// Cuts `whole` so that each later segment's look-back starts on a keyframe. The index must be regular.
std::vector<Segment> cut_segments(const media::FrameIndex& index, const Segment& whole,
                                  const CutRules& rules);

/// Takes each segment's packets, from as many threads as there are jobs. Segments start in rising order.
class SegmentSink {
 public:
  virtual ~SegmentSink() = default;

  /// May block while too much is waiting for an earlier segment.
  virtual void write(std::size_t segment, media::PacketPtr packet) = 0;

  /// A segment is not `whole` when the job was cancelled in the middle of it.
  virtual void end(std::size_t segment, bool whole) = 0;

  /// The job has failed: nothing may block from now on.
  virtual void abandon() {}
};

}  // namespace lcdfx::pipeline
