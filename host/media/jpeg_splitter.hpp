#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "media/av.hpp"

namespace lcdfx::media {

/// Cuts a stream of JPEG pictures at each one's end mark. FFmpeg's parser waits for the next to start,
/// which holds every picture back for a frame.
class JpegSplitter {
 public:
  void push(std::span<const std::uint8_t> bytes);

  /// The next whole picture, or null when more must be pushed.
  PacketPtr pull();

 private:
  std::vector<std::uint8_t> bytes_;
  /// How far the bytes have been parsed. Past their end while a segment is still coming in.
  std::size_t parsed_ = 0;
  std::optional<std::size_t> start_;
};

}  // namespace lcdfx::media
