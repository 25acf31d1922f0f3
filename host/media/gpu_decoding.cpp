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
  constexpr std::array kCodecs{AV_CODEC_ID_H264, AV_CODEC_ID_HEVC,       AV_CODEC_ID_VP9,
                               AV_CODEC_ID_VP8,  AV_CODEC_ID_MPEG2VIDEO, AV_CODEC_ID_VC1};
  return std::find(kCodecs.begin(), kCodecs.end(), codec) != kCodecs.end();
}

}  // namespace

void offer_gpu(AVCodecContext& decoder, AVBufferRef& codec_device) {
  if (!nvdec_decodes(decoder.codec_id)) return;
  decoder.hw_device_ctx = allocated(av_buffer_ref(&codec_device));
  decoder.get_format = prefer_gpu;
}

void try_gpu_decoding(EncoderSpec spec, AVBufferRef& codec_device) {
  const AVCodec* codec = avcodec_find_decoder(spec.codec->id);
  const CodecContextPtr decoder(allocated(avcodec_alloc_context3(codec)));
  offer_gpu(*decoder, codec_device);
  check(avcodec_open2(decoder.get(), codec, nullptr), "the decoder");
  spec.gpu_frames = false;
  Encoder encoder(spec, nullptr);
  const auto decode = [&](PacketPtr packet) {
    check(avcodec_send_packet(decoder.get(), packet.get()), "the decoder");
  };
  encoder.encode(grey_frame(spec.format), decode);
  encoder.encode(nullptr, decode);
  decode(nullptr);
  const FramePtr frame = make_frame();
  check(avcodec_receive_frame(decoder.get(), frame.get()), "the decoder");
  if (frame->hw_frames_ctx == nullptr) throw Error("the GPU refuses it");
}

}  // namespace lcdfx::media
