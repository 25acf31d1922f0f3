#pragma once

#include "media/encoder_tuning.hpp"
#include "media/output_format.hpp"

namespace lcdfx::media {

struct EncoderRequest {
  OutputSettings output;
  Destination destination;
  VideoFormat source;
  /// Whether the first frame is see-through anywhere, which is worth a codec that plays in fewer places.
  bool transparent = false;
  bool masked = false;
  bool low_delay = false;
  /// Where the frames are drawn, or null on the CPU. Borrowed.
  AVBufferRef* codec_device = nullptr;
};

/// Throws a usage Error for a codec or a pixel format that FFmpeg does not have or the output cannot hold.
void check_encoder_settings(const OutputSettings& output, const Destination& destination);

/// The first suitable encoder that really opens. Being listed proves nothing.
EncoderSpec choose_encoder(const EncoderRequest& request, const Notify& notify);

/// Whether runs of frames from several such encoders can follow one another in a stream.
bool can_join_segments(const EncoderSpec& spec);

/// Every encoder that lcdfx may choose by itself.
std::vector<std::string> known_encoders();

}  // namespace lcdfx::media
