#pragma once

#include "media/av.hpp"

namespace lcdfx::media {

/// Whether the packet starts a picture that makes the decoder forget all before it, as a flush would.
bool is_h264_idr(const AVCodecContext& decoder, const AVPacket& packet);

}  // namespace lcdfx::media
