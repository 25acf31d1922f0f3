#pragma once

extern "C" {
#include <libavutil/mastering_display_metadata.h>
}

#include <optional>
#include <vector>

#include "lcdfx/frame.hpp"
#include "media/av.hpp"

namespace lcdfx::media {

/// What a stream's frames have in common.
struct VideoFormat {
  Size size;
  AVRational pixel_aspect{1, 1};
  AVPixelFormat pixel_format = AV_PIX_FMT_NONE;
  AVColorSpace matrix = AVCOL_SPC_UNSPECIFIED;
  AVColorRange range = AVCOL_RANGE_UNSPECIFIED;
  AVColorPrimaries primaries = AVCOL_PRI_UNSPECIFIED;
  AVColorTransferCharacteristic transfer = AVCOL_TRC_UNSPECIFIED;
  std::optional<AVMasteringDisplayMetadata> mastering;
  std::optional<AVContentLightMetadata> light_level;
  std::vector<std::uint8_t> icc_profile;
  AVRational time_base{};
  AVRational frame_rate{};

  [[nodiscard]] bool is_hdr() const;
  [[nodiscard]] float peak_nits() const;
  /// Gives it the tags of ordinary BT.709 video.
  void make_sdr();
  /// Writes the colour tags and the pixel shape into a frame.
  void tag(AVFrame& frame) const;
};

/// A frame in host memory, for trying a codec.
FramePtr grey_frame(const VideoFormat& format);

/// As the first frame has it, in the nearest native pixel format. The size and rate are left to the caller.
VideoFormat format_of(const AVStream& stream, const AVFrame& first);

}  // namespace lcdfx::media
