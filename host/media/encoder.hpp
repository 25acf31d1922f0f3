#pragma once

#include <map>
#include <optional>

#include "media/conformer.hpp"
#include "media/palette_maker.hpp"
#include "media/video_format.hpp"

namespace lcdfx::media {

/// All that it takes to open the same encoder again, for another segment.
struct EncoderSpec {
  /// Null when frames are discarded without being encoded.
  const AVCodec* codec = nullptr;
  /// What the encoder takes.
  VideoFormat format;
  /// Whether it takes them in the GPU's memory.
  bool gpu_frames = false;
  /// Whether the container wants the stream's headers apart from its frames.
  bool global_header = false;
  Dictionary options;
  /// Whether the options are the user's, and an unknown one is an error.
  bool users_options = false;
  int threads = 1;

  /// What the back end draws: `format`, or the nearest to it that is native.
  [[nodiscard]] VideoFormat drawn_format() const;
};

/// A pool of frames on the device. Null unless the encoder takes such frames.
BufferPtr make_gpu_frames(const EncoderSpec& spec, AVBufferRef* codec_device);

/// Encodes one run of frames, which starts with a keyframe and refers to nothing outside itself.
class Encoder {
 public:
  using PacketHandler = std::function<void(PacketPtr)>;

  /// Throws if it does not open. `gpu_frames` is borrowed, and only needed if the spec says so.
  Encoder(const EncoderSpec& spec, AVBufferRef* gpu_frames);
  ~Encoder();
  Encoder(const Encoder&) = delete;
  Encoder& operator=(const Encoder&) = delete;

  /// What a container needs to know of the stream.
  [[nodiscard]] ParametersPtr parameters() const;

  /// The frame is in the drawn format and timed in the spec's time base. Null finishes the run.
  void encode(FramePtr frame, const PacketHandler& on_packet);

 private:
  void send(FramePtr frame, const PacketHandler& on_packet);

  std::string subject_;
  VideoFormat format_;
  CodecContextPtr context_;
  std::optional<Conformer> converter_;
  std::optional<PaletteMaker> palette_maker_;
  /// Until the first frame is sent: one for an encoder that cannot be closed without.
  FramePtr parting_frame_;
  std::int64_t frames_sent_ = 0;
  std::int64_t last_pts_ = INT64_MIN;
  /// Of the frames inside the encoder, by their times. Most encoders do not pass durations on.
  std::map<std::int64_t, std::int64_t> durations_;
};

}  // namespace lcdfx::media
