#pragma once

#include "media/av.hpp"

namespace lcdfx::media {

/// Makes a decoder that is not yet open use the GPU for whatever it decodes as software would.
void offer_gpu(AVCodecContext& decoder, AVBufferRef& codec_device);

}  // namespace lcdfx::media
