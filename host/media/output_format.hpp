#pragma once

#include "media/destination.hpp"
#include "media/video_format.hpp"

namespace lcdfx::media {

/// The video that goes in, and what is asked of the output.
struct FormatRequest {
  VideoFormat source;
  Destination destination;
  /// None: 4:2:0 for lossy video, RGB for pictures, and the source's layout for a lossless codec.
  AVPixelFormat pixel_format = AV_PIX_FMT_NONE;
  bool lossless = false;
};

/// The frames that an encoder should get. With no encoder, those that the default one would.
VideoFormat output_format(const FormatRequest& request, const AVCodec* codec);

}  // namespace lcdfx::media
