#include "media/gpu_decoding.hpp"

#include <algorithm>
#include <array>

#include "media/pixel_formats.hpp"

namespace lcdfx::media {
namespace {

/// NVDEC gives other layouts back as 4:2:0, and FFmpeg misplaces the chroma of an odd-sized surface.
bool suits_nvdec(AVPixelFormat format, int width, int height) {
  const std::optional<PixelFormat> layout = native_format(format);
  return layout && !layout->rgb && !layout->alpha && layout->chroma_shift_x == layout->chroma_shift_y &&
         width % 2 == 0 && height % 2 == 0;
}

/// FFmpeg asks again without CUDA when the GPU refuses the stream.
AVPixelFormat prefer_gpu(AVCodecContext* decoder, const AVPixelFormat* offered) {
  const bool suits = suits_nvdec(decoder->sw_pix_fmt, decoder->width, decoder->height);
  for (; *offered != AV_PIX_FMT_NONE; ++offered) {
    const bool in_software = (av_pix_fmt_desc_get(*offered)->flags & AV_PIX_FMT_FLAG_HWACCEL) == 0;
    if (in_software || (*offered == AV_PIX_FMT_CUDA && suits)) break;
  }
  return *offered;
}

bool nvdec_decodes(AVCodecID codec) {
  // AV1 stays with dav1d: FFmpeg's own decoder has no software to fall back on where the GPU lacks it.
  return is_one_of(codec, {AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_VP9, AV_CODEC_ID_VP8,
                           AV_CODEC_ID_MPEG2VIDEO, AV_CODEC_ID_VC1});
}

}  // namespace

void offer_gpu(AVCodecContext& decoder, AVBufferRef& codec_device) {
  if (!nvdec_decodes(decoder.codec_id)) return;
  decoder.hw_device_ctx = allocated(av_buffer_ref(&codec_device));
  decoder.get_format = prefer_gpu;
}

}  // namespace lcdfx::media
