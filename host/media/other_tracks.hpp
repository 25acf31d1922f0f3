#pragma once

#include <vector>

#include "media/output.hpp"
#include "media/track_converter.hpp"
#include "media/track_cutter.hpp"

// What an output takes over from the input beside the video.
namespace lcdfx::media {

struct OtherTrack {
  int input_index = 0;
  AVRational input_time_base{};
  AVStream* stream = nullptr;
  TrackCutter cutter;
  /// Null when the packets are copied.
  std::unique_ptr<TrackConverter> converter;
};

/// Adds a stream for each track that the container holds or that can be converted, and says what is
/// converted or left out. Returns those that have packets to carry.
std::vector<OtherTrack> add_other_tracks(AVFormatContext& output, const OutputRequest& request);

/// Copies the file's tags and chapters, and the video track's tags and flags.
void copy_tags_and_chapters(AVFormatContext& output, AVStream& video, const OutputRequest& request);

}  // namespace lcdfx::media
