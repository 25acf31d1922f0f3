#include "media/pixel_formats.hpp"

extern "C" {
#include <libavutil/hwcontext.h>
}

#include <fmt/core.h>

#include <bit>

namespace lcdfx::media {
namespace {

bool has_flag(const AVPixFmtDescriptor& descriptor, std::uint64_t flags) {
  return (descriptor.flags & flags) != 0;
}

}  // namespace

std::optional<PixelFormat> native_format(AVPixelFormat format) {
  constexpr std::uint64_t kUnusual = AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_BITSTREAM |
                                     AV_PIX_FMT_FLAG_HWACCEL | AV_PIX_FMT_FLAG_BAYER | AV_PIX_FMT_FLAG_FLOAT;
  const AVPixFmtDescriptor* found = av_pix_fmt_desc_get(format);
  if (found == nullptr || has_flag(*found, kUnusual) || found->nb_components < 3) return std::nullopt;
  const AVPixFmtDescriptor& descriptor = *found;
  PixelFormat native{.rgb = has_flag(descriptor, AV_PIX_FMT_FLAG_RGB),
                     .alpha = has_flag(descriptor, AV_PIX_FMT_FLAG_ALPHA),
                     .bits = descriptor.comp[0].depth,
                     .shift = descriptor.comp[0].shift,
                     .chroma_shift_x = descriptor.log2_chroma_w,
                     .chroma_shift_y = descriptor.log2_chroma_h};
  const int bytes = native.bits > 8 ? 2 : 1;
  const bool foreign_order =
      has_flag(descriptor, AV_PIX_FMT_FLAG_BE) != (std::endian::native == std::endian::big);
  if (native.bits < 8 || native.bits > 16 || (bytes == 2 && foreign_order) || native.chroma_shift_x > 1 ||
      native.chroma_shift_y > native.chroma_shift_x || std::string_view(descriptor.name).starts_with("xyz")) {
    return std::nullopt;
  }
  for (int i = 0; i < descriptor.nb_components; ++i) {
    const AVComponentDescriptor& part = descriptor.comp[i];
    if (part.depth != native.bits || part.shift != native.shift || part.offset % bytes != 0)
      return std::nullopt;
    native.channels[i] = {part.plane, part.offset / bytes, part.step / bytes};
  }
  return native;
}

bool is_linear(AVPixelFormat format) { return has_flag(*av_pix_fmt_desc_get(format), AV_PIX_FMT_FLAG_FLOAT); }

AVPixelFormat planar_format(const PixelFormat& like) {
  const char* sampling = like.chroma_shift_x == 0 ? "444" : like.chroma_shift_y == 0 ? "422" : "420";
  const char* alpha = like.alpha ? "a" : "";
  const std::string stem = like.rgb ? fmt::format("gbr{}p", alpha) : fmt::format("yuv{}{}p", alpha, sampling);
  for (const int bits : {8, 10, 12}) {
    const AVPixelFormat format = av_get_pix_fmt((bits == 8 ? stem : stem + std::to_string(bits)).c_str());
    if (bits >= like.bits && format != AV_PIX_FMT_NONE) return format;
  }
  return av_get_pix_fmt((stem + "16").c_str());
}

AVPixelFormat nearest_native(AVPixelFormat format) {
  if (native_format(format)) return format;
  const AVPixFmtDescriptor& descriptor = *av_pix_fmt_desc_get(format);
  const bool grey = descriptor.nb_components < 3;
  return planar_format({.rgb = grey || has_flag(descriptor, AV_PIX_FMT_FLAG_RGB),
                        .alpha = has_flag(descriptor, AV_PIX_FMT_FLAG_ALPHA),
                        .bits = descriptor.comp[0].depth});
}

AVPixelFormat stored_format(const AVFrame& frame) {
  if (frame.hw_frames_ctx == nullptr) return static_cast<AVPixelFormat>(frame.format);
  return reinterpret_cast<const AVHWFramesContext*>(frame.hw_frames_ctx->data)->sw_format;
}

AVColorSpace usual_matrix(Size size) {
  return size.width >= 1280 || size.height > 576 ? AVCOL_SPC_BT709 : AVCOL_SPC_SMPTE170M;
}

void complete_colour_tags(AVFrame& frame) {
  const AVPixFmtDescriptor& descriptor = *av_pix_fmt_desc_get(stored_format(frame));
  const bool rgb = has_flag(descriptor, AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL);
  const bool jpeg = std::string_view(descriptor.name).starts_with("yuvj");
  if (rgb || jpeg) frame.color_range = AVCOL_RANGE_JPEG;
  if (frame.color_range == AVCOL_RANGE_UNSPECIFIED) {
    frame.color_range = descriptor.nb_components < 3 ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
  }
  const AVColorSpace tag = frame.colorspace;
  if (rgb) {
    frame.colorspace = AVCOL_SPC_RGB;
  } else if (tag == AVCOL_SPC_UNSPECIFIED || tag == AVCOL_SPC_RESERVED || tag == AVCOL_SPC_RGB) {
    const bool hdr = transfer_of(frame.color_trc) != Transfer::kSdr;
    frame.colorspace = hdr ? AVCOL_SPC_BT2020_NCL : usual_matrix({frame.width, frame.height});
  }
}

Matrix matrix_of(AVColorSpace space) {
  switch (space) {
    case AVCOL_SPC_BT470BG:
    case AVCOL_SPC_SMPTE170M: return Matrix::kBt601;
    case AVCOL_SPC_BT2020_CL:
    case AVCOL_SPC_BT2020_NCL: return Matrix::kBt2020;
    case AVCOL_SPC_SMPTE240M: return Matrix::kSmpte240;
    case AVCOL_SPC_FCC: return Matrix::kFcc;
    default: return Matrix::kBt709;
  }
}

Transfer transfer_of(AVColorTransferCharacteristic transfer) {
  if (transfer == AVCOL_TRC_SMPTE2084) return Transfer::kPq;
  return transfer == AVCOL_TRC_ARIB_STD_B67 ? Transfer::kHlg : Transfer::kSdr;
}

Frame view_of(const AVFrame& frame) {
  Frame view{.width = frame.width,
             .height = frame.height,
             .format = native_format(stored_format(frame)).value(),
             .colour = {matrix_of(frame.colorspace), frame.color_range == AVCOL_RANGE_JPEG,
                        transfer_of(frame.color_trc)},
             .memory = frame.hw_frames_ctx == nullptr ? Memory::kHost : Memory::kDevice};
  std::copy_n(frame.data, view.planes.size(), view.planes.begin());
  std::copy_n(frame.linesize, view.stride_bytes.size(), view.stride_bytes.begin());
  return view;
}

FramePtr on_host(FramePtr frame) {
  if (frame->hw_frames_ctx == nullptr) return frame;
  FramePtr copy = make_frame();
  check(av_hwframe_transfer_data(copy.get(), frame.get(), 0), "copying a frame from the GPU");
  check(av_frame_copy_props(copy.get(), frame.get()), "copying a frame from the GPU");
  // FFmpeg leaves the top and left crop of a GPU frame to its user.
  check(av_frame_apply_cropping(copy.get(), AV_FRAME_CROP_UNALIGNED), "cropping a frame");
  return copy;
}

}  // namespace lcdfx::media
