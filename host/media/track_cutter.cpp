#include "media/track_cutter.hpp"

#include <algorithm>

namespace lcdfx::media {
namespace {

/// A sound decoder needs a packet or two before the first that is heard.
constexpr std::int64_t kRunUpUs = 50'000;

}  // namespace

void forget_cut_padding(AVCodecParameters& track) {
  // Opus repeats its padding in its own header, and the two must agree.
  if (track.codec_id == AV_CODEC_ID_OPUS) return;
  if (track.initial_padding > av_rescale(kRunUpUs, track.sample_rate, AV_TIME_BASE))
    track.initial_padding = 0;
}

TrackCutter::TrackCutter(const AVStream& track, const Span& span, bool hides_run_up)
    : time_base_(track.time_base),
      sound_(track.codecpar->codec_type == AVMEDIA_TYPE_AUDIO),
      run_up_ticks_(sound_ && (hides_run_up || !span.cuts_start)
                        ? av_rescale_q(kRunUpUs, kMicroseconds, time_base_)
                        : 0) {}

bool TrackCutter::admit(AVPacket& packet, const Span& span) const {
  if (packet.pts == AV_NOPTS_VALUE) packet.pts = packet.dts;
  if (packet.pts == AV_NOPTS_VALUE) return true;
  if (av_compare_ts(packet.pts, time_base_, span.end_us, kMicroseconds) >= 0) return false;
  packet.dts = packet.pts -= av_rescale_q(span.begin_us, kMicroseconds, time_base_);
  if (packet.pts >= 0) return (packet.flags & AV_PKT_FLAG_DISCARD) == 0;
  if (packet.pts + packet.duration <= -run_up_ticks_) return false;
  if (!sound_) {
    packet.duration += packet.pts;
    packet.pts = packet.dts = 0;
  }
  return true;
}

bool TrackCutter::place(AVPacket& packet, AVRational time_base, const AVStream& stream, const Span& span) {
  const std::int64_t stated = packet.pts;
  av_packet_rescale_ts(&packet, time_base, stream.time_base);
  if (stated == AV_NOPTS_VALUE) return true;
  const int samples = sound_ ? av_get_audio_frame_duration2(stream.codecpar, packet.size) : 0;
  if (samples > 0) {
    // Matroska and FLV round to milliseconds. An editor would hear that jitter in a finer container.
    packet.pts = packet.dts = av_rescale_delta(time_base, stated, {1, stream.codecpar->sample_rate}, samples,
                                               &next_sample_, stream.time_base);
  }
  if (span.end_us == INT64_MAX) return true;
  const std::int64_t left =
      av_rescale_q(span.end_us - span.begin_us, kMicroseconds, stream.time_base) - packet.pts;
  // The length of uncompressed sound follows from its size.
  if (av_get_exact_bits_per_sample(stream.codecpar->codec_id) == 0)
    packet.duration = std::min(packet.duration, left);
  return left > 0;
}

}  // namespace lcdfx::media
