#include "media/jpeg_splitter.hpp"

#include <algorithm>

namespace lcdfx::media {

void JpegSplitter::push(std::span<const std::uint8_t> bytes) {
  constexpr std::size_t kLargestPicture = 256 << 20;
  // What lies between pictures, or in one that never ends, is of no use.
  if (!start_ || bytes_.size() > kLargestPicture) {
    bytes_.erase(bytes_.begin(),
                 bytes_.begin() + static_cast<std::ptrdiff_t>(std::min(parsed_, bytes_.size())));
    parsed_ = 0;
    start_.reset();
  }
  bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
}

PacketPtr JpegSplitter::pull() {
  constexpr int kMarker = 0xFF;
  constexpr int kFirstSegment = 0xC0;
  constexpr int kFirstRestart = 0xD0;
  constexpr int kStart = 0xD8;
  constexpr int kEnd = 0xD9;
  while (parsed_ + 2 <= bytes_.size()) {
    const int code = bytes_[parsed_] == kMarker ? bytes_[parsed_ + 1] : 0;
    if (code == kStart) start_ = parsed_;
    if (start_ && code == kEnd) {
      parsed_ += 2;
      PacketPtr packet = make_packet();
      check(av_new_packet(packet.get(), static_cast<int>(parsed_ - *start_)), "reading a JPEG picture");
      std::memcpy(packet->data, &bytes_[*start_], packet->size);
      start_.reset();
      return packet;
    }
    if (!start_ || code < kFirstSegment || code == kMarker || (code >= kFirstRestart && code <= kEnd)) {
      ++parsed_;
      continue;
    }
    // A segment states its length, and may hold a thumbnail with marks of its own.
    if (parsed_ + 4 > bytes_.size()) break;
    parsed_ += 2 + std::size_t{bytes_[parsed_ + 2]} * 256 + bytes_[parsed_ + 3];
  }
  return nullptr;
}

}  // namespace lcdfx::media
