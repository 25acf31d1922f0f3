#include "media/video_format.hpp"

#include "media/pixel_formats.hpp"
#include "media/versions.hpp"

namespace lcdfx::media {
namespace {

/// HDR metadata may be in the bitstream or in the container.
template <class Metadata>
std::optional<Metadata> find_metadata(const AVFrame& frame, AVFrameSideDataType in_frame,
                                      const AVStream& stream, AVPacketSideDataType in_stream) {
  std::span<const std::uint8_t> bytes = side_data(stream, in_stream);
  if (const AVFrameSideData* own = av_frame_get_side_data(&frame, in_frame)) bytes = {own->data, own->size};
  if (bytes.size() < sizeof(Metadata)) return std::nullopt;
  Metadata metadata{};
  std::memcpy(&metadata, bytes.data(), sizeof metadata);
  return metadata;
}

}  // namespace

bool VideoFormat::is_hdr() const { return transfer_of(transfer) != Transfer::kSdr; }

float VideoFormat::peak_nits() const {
  double stated = 0;
  if (mastering && mastering->has_luminance != 0) stated = av_q2d(mastering->max_luminance);
  if (light_level && light_level->MaxCLL > 0) stated = light_level->MaxCLL;
  // HLG is relative to its display, and is always worked on as for one of 1,000 nits.
  const bool believable = transfer == AVCOL_TRC_SMPTE2084 && stated >= 100 && stated <= 10000;
  return believable ? static_cast<float>(stated) : ColourSpace{}.peak_nits;
}

void VideoFormat::make_sdr() {
  if (matrix != AVCOL_SPC_RGB) matrix = AVCOL_SPC_BT709;
  primaries = AVCOL_PRI_BT709;
  transfer = AVCOL_TRC_BT709;
  mastering.reset();
  light_level.reset();
}

void VideoFormat::tag(AVFrame& frame) const {
  frame.sample_aspect_ratio = pixel_aspect;
  frame.colorspace = matrix;
  frame.color_range = range;
  frame.color_primaries = primaries;
  frame.color_trc = transfer;
  frame.chroma_location = AVCHROMA_LOC_CENTER;
}

FramePtr grey_frame(const VideoFormat& format) {
  FramePtr frame = make_picture(format.pixel_format, format.size);
  frame->pts = 0;
  std::memset(frame->buf[0]->data, 128, frame->buf[0]->size);
  return frame;
}

VideoFormat format_of(const AVStream& stream, const AVFrame& first) {
  VideoFormat format{
      .pixel_format = nearest_native(stored_format(first)),
      .matrix = first.colorspace,
      .range = first.color_range,
      .primaries = first.color_primaries,
      .transfer = is_linear(stored_format(first)) ? AVCOL_TRC_UNSPECIFIED : first.color_trc,
      .mastering = find_metadata<AVMasteringDisplayMetadata>(first, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA,
                                                             stream, AV_PKT_DATA_MASTERING_DISPLAY_METADATA),
      .light_level = find_metadata<AVContentLightMetadata>(first, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL, stream,
                                                           AV_PKT_DATA_CONTENT_LIGHT_LEVEL),
      .time_base = stream.time_base};
  // Grey is worked on as RGB.
  if (native_format(format.pixel_format).value().rgb) format.matrix = AVCOL_SPC_RGB;
  const AVFrameSideData* profile = av_frame_get_side_data(&first, AV_FRAME_DATA_ICC_PROFILE);
  // Bytes 16 to 19 name the profile's colour model. One for grey or print would not fit the output.
  if (profile != nullptr && profile->size > 20 && std::memcmp(profile->data + 16, "RGB ", 4) == 0) {
    format.icc_profile.assign(profile->data, profile->data + profile->size);
  }
  return format;
}

}  // namespace lcdfx::media
