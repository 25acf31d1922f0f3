#pragma once

#include "media/av.hpp"

namespace lcdfx::media {

/// Carries one of the input's sound or subtitle tracks into a codec that the output holds.
class TrackConverter {
 public:
  using PacketHandler = std::function<void(PacketPtr)>;

  virtual ~TrackConverter() = default;

  /// Describes the new track. Its time base is that of the packets that come out.
  [[nodiscard]] virtual const AVCodecContext& encoder() const = 0;

  /// Takes a packet in the input track's time base, or null at the end. One that is damaged is passed over.
  virtual void convert(const AVPacket* packet, const PacketHandler& on_packet) = 0;
};

/// Both throw if the track cannot be decoded or the encoder does not open.
std::unique_ptr<TrackConverter> convert_sound(const AVStream& track, const AVCodec& codec,
                                              bool global_header);
std::unique_ptr<TrackConverter> convert_subtitles(const AVStream& track, const AVCodec& codec);

}  // namespace lcdfx::media
