#pragma once

#include "media/encoder.hpp"

namespace lcdfx::media {

/// Makes a decoder that is not yet open use the GPU for whatever it decodes as software would.
void offer_gpu(AVCodecContext& decoder, AVBufferRef& codec_device);

/// Encodes a frame and decodes it again. Throws unless the GPU did that.
void try_gpu_decoding(EncoderSpec spec, AVBufferRef& codec_device);

}  // namespace lcdfx::media
