#include "media/h264.hpp"

namespace lcdfx::media {

bool is_h264_idr(const AVCodecContext& decoder, const AVPacket& packet) {
  if (decoder.codec_id != AV_CODEC_ID_H264) return false;
  // MP4 and Matroska put a length before each unit, and transport streams the bytes 0, 0, 1.
  const int length_bytes =
      decoder.extradata_size > 4 && decoder.extradata[0] == 1 ? (decoder.extradata[4] & 3) + 1 : 0;
  const int prefix_bytes = length_bytes > 0 ? length_bytes : 3;
  for (std::int64_t at = 0; at + prefix_bytes < packet.size;) {
    std::int64_t prefix = 0;
    for (int i = 0; i < prefix_bytes; ++i) prefix = prefix << 8 | packet.data[at + i];
    const int type = length_bytes > 0 || prefix == 1 ? packet.data[at + prefix_bytes] & 0x1f : 0;
    if (type >= 1 && type <= 5) return type == 5;
    at += length_bytes > 0 ? length_bytes + prefix : 1;
  }
  return false;
}

}  // namespace lcdfx::media
