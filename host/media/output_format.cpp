#include "media/output_format.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "media/pixel_formats.hpp"
#include "media/versions.hpp"

namespace lcdfx::media {
namespace {

bool is_always_lossless(AVCodecID id) {
  const AVCodecDescriptor* descriptor = avcodec_descriptor_get(id);
  return descriptor != nullptr &&
         (descriptor->props & (AV_CODEC_PROP_LOSSLESS | AV_CODEC_PROP_LOSSY)) == AV_CODEC_PROP_LOSSLESS;
}

PixelFormat wanted_layout(const FormatRequest& request, AVCodecID codec) {
  PixelFormat layout = native_format(request.source.pixel_format).value();
  const Destination& destination = request.destination;
  if (destination.kind == Destination::Kind::kVirtualCamera) return PixelFormat::yuv420p();
  if (codec == AV_CODEC_ID_MJPEG && destination.holds_pictures()) return PixelFormat::yuv444p();
  if (destination.is_plain_rgb())
    return {.rgb = true, .alpha = layout.alpha, .bits = layout.rgb ? layout.bits : 8};
  if (codec == AV_CODEC_ID_PRORES)
    return {.alpha = layout.alpha, .bits = 10, .chroma_shift_x = layout.alpha ? 0 : 1};
  if (destination.format == "yuv4mpegpipe") layout.rgb = layout.alpha = false;
  // Only Matroska has room for the second picture in which VP8 and VP9 keep transparency.
  const bool matroska = destination.format == "webm" || destination.format == "matroska";
  if (!is_always_lossless(codec) && !(matroska && is_one_of(codec, {AV_CODEC_ID_VP8, AV_CODEC_ID_VP9})))
    layout.alpha = false;
  if (request.lossless || is_always_lossless(codec)) return layout;
  const bool hdr = request.source.is_hdr();
  return {.alpha = layout.alpha && !hdr, .bits = hdr ? 10 : 8, .chroma_shift_x = 1, .chroma_shift_y = 1};
}

AVPixelFormat choose_pixel_format(const FormatRequest& request, const AVCodec* codec) {
  std::vector<AVPixelFormat> taken =
      codec != nullptr ? pixel_formats_of(*codec) : std::vector<AVPixelFormat>{};
  const auto takes = [&](AVPixelFormat format) {
    return std::find(taken.begin(), taken.end(), format) != taken.end();
  };
  const PixelFormat layout = wanted_layout(request, codec != nullptr ? codec->id : AV_CODEC_ID_H264);
  const bool asked = request.pixel_format != AV_PIX_FMT_NONE;
  const AVPixelFormat wanted = asked ? request.pixel_format : planar_format(layout);

  // These encoders keep chroma in pairs themselves, as NVDEC does.
  const std::string_view name = codec != nullptr ? codec->name : "";
  const bool on_gpu = codec == nullptr || name.ends_with("_nvenc");
  if (wanted == AV_PIX_FMT_YUV420P && (on_gpu || name == "libx264")) return AV_PIX_FMT_NV12;
  if (wanted == AV_PIX_FMT_YUV420P10 && on_gpu) return AV_PIX_FMT_P010;
  if (codec != nullptr && codec->id == AV_CODEC_ID_GIF && !asked) return AV_PIX_FMT_PAL8;
  if (taken.empty() || takes(wanted)) return wanted;
  if (asked) {
    throw Error::usage(
        fmt::format("--pix-fmt: the encoder {} does not take {}", name, av_get_pix_fmt_name(wanted)));
  }
  std::erase_if(taken, [](AVPixelFormat format) {
    return (av_pix_fmt_desc_get(format)->flags & AV_PIX_FMT_FLAG_HWACCEL) != 0;
  });
  if (taken.empty()) {
    throw Error::usage(
        fmt::format("--codec: {} takes frames only from hardware that lcdfx does not use", name));
  }
  // libwebp is lossless only from RGB, which it takes only with alpha.
  const int with_alpha = static_cast<int>(layout.alpha || name == "libwebp");
  taken.push_back(AV_PIX_FMT_NONE);
  return avcodec_find_best_pix_fmt_of_list(taken.data(), wanted, with_alpha, nullptr);
}

void choose_colour_tags(VideoFormat& format, const Destination& destination, AVCodecID codec) {
  const AVPixFmtDescriptor& pixels = *av_pix_fmt_desc_get(format.pixel_format);
  // The back end maps the tones when it sees that its target is not HDR.
  if (format.is_hdr() && (destination.is_plain_rgb() || pixels.comp[0].depth <= 8)) format.make_sdr();
  const bool from_rgb = format.matrix == AVCOL_SPC_RGB;
  if (format.primaries == AVCOL_PRI_UNSPECIFIED || format.primaries == AVCOL_PRI_RESERVED0) {
    const bool standard_definition =
        !from_rgb && format.matrix != AVCOL_SPC_BT709 && usual_matrix(format.size) != AVCOL_SPC_BT709;
    format.primaries = standard_definition ? AVCOL_PRI_SMPTE170M : AVCOL_PRI_BT709;
    if (matrix_of(format.matrix) == Matrix::kBt2020 || format.is_hdr()) format.primaries = AVCOL_PRI_BT2020;
  }
  if (format.transfer == AVCOL_TRC_UNSPECIFIED || format.transfer == AVCOL_TRC_RESERVED0)
    format.transfer = AVCOL_TRC_BT709;
  if (destination.is_plain_rgb()) {
    // A PNG would state the camera's curve, which makes browsers show it paler than the video.
    format.primaries = AVCOL_PRI_UNSPECIFIED;
    format.transfer = AVCOL_TRC_UNSPECIFIED;
  } else {
    format.icc_profile.clear();
  }

  if ((pixels.flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) != 0 || pixels.nb_components < 3) {
    format.matrix = pixels.nb_components < 3 ? AVCOL_SPC_UNSPECIFIED : AVCOL_SPC_RGB;
    format.range = AVCOL_RANGE_JPEG;
    return;
  }
  if (from_rgb) {
    format.matrix = format.is_hdr() ? AVCOL_SPC_BT2020_NCL : AVCOL_SPC_BT709;
    format.range = AVCOL_RANGE_MPEG;
  }
  // What cannot be tagged is written as its readers will assume.
  const bool tagged = is_one_of(codec, {AV_CODEC_ID_NONE, AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_AV1,
                                        AV_CODEC_ID_VP9}) ||
                      destination.format == "matroska" || destination.format == "webm";
  if (!tagged && codec != AV_CODEC_ID_PRORES && !format.is_hdr()) format.matrix = usual_matrix(format.size);
  if (!tagged && destination.format != "yuv4mpegpipe") format.range = AVCOL_RANGE_MPEG;
  // Browsers take any camera for BT.601.
  if (destination.kind == Destination::Kind::kVirtualCamera) format.matrix = AVCOL_SPC_SMPTE170M;
  if (codec == AV_CODEC_ID_PRORES) format.range = AVCOL_RANGE_MPEG;
  if (codec == AV_CODEC_ID_MJPEG) format.matrix = AVCOL_SPC_BT470BG;
  if (codec == AV_CODEC_ID_MJPEG || std::string_view(pixels.name).starts_with("yuvj"))
    format.range = AVCOL_RANGE_JPEG;
}

}  // namespace

VideoFormat output_format(const FormatRequest& request, const AVCodec* codec) {
  const AVCodecID id = codec != nullptr ? codec->id : AV_CODEC_ID_NONE;
  VideoFormat format = request.source;
  format.pixel_format = choose_pixel_format(request, codec);
  choose_colour_tags(format, request.destination, id);

  if (request.destination.kind == Destination::Kind::kVirtualCamera ||
      is_one_of(id, {AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_AV1, AV_CODEC_ID_MPEG2VIDEO,
                     AV_CODEC_ID_PRORES})) {
    const AVPixFmtDescriptor& pixels = *av_pix_fmt_desc_get(format.pixel_format);
    if (pixels.log2_chroma_w == 1) format.size.width += format.size.width % 2;
    if (pixels.log2_chroma_h == 1) format.size.height += format.size.height % 2;
  }
  if (is_one_of(id, {AV_CODEC_ID_MPEG1VIDEO, AV_CODEC_ID_MPEG2VIDEO, AV_CODEC_ID_MPEG4})) {
    format.time_base = av_inv_q(format.frame_rate);
  } else {
    // A fine clock lets the video start between two frames' times, in step with the sound.
    while (av_q2d(format.time_base) > 1e-4) format.time_base = av_mul_q(format.time_base, {1, 2});
  }
  return format;
}

}  // namespace lcdfx::media
