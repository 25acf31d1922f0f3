#include "media/video_reader.hpp"

#include <fmt/core.h>

#include <utility>

#include "media/gpu_decoding.hpp"
#include "media/h264.hpp"
#include "media/pixel_formats.hpp"

namespace lcdfx::media {
namespace {

/// Only libvpx reads the second picture in which WebM keeps transparency.
const AVCodec* alpha_decoder(const AVStream& stream) {
  const AVDictionaryEntry* alpha = av_dict_get(stream.metadata, "alpha_mode", nullptr, 0);
  if (alpha == nullptr || std::string_view(alpha->value) != "1") return nullptr;
  const AVCodecID codec = stream.codecpar->codec_id;
  if (codec == AV_CODEC_ID_VP9) return avcodec_find_decoder_by_name("libvpx-vp9");
  return codec == AV_CODEC_ID_VP8 ? avcodec_find_decoder_by_name("libvpx") : nullptr;
}

}  // namespace

VideoReader::VideoReader(const InputSettings& input, ReaderSettings settings)
    : settings_(std::move(settings)),
      demuxer_(std::make_unique<Demuxer>(input, settings_.stop)),
      times_(time_base(), demuxer_->frame_rate()) {
  open_decoder();
}

void VideoReader::open_decoder() {
  const AVStream& stream = demuxer_->video();
  if (!settings_.on_other_packet)
    demuxer_->keep_only([&](const AVStream& other) { return &other == &stream; });
  const AVCodecID id = stream.codecpar->codec_id;
  const AVCodec* with_alpha = alpha_decoder(stream);
  const AVCodec* codec = with_alpha != nullptr ? with_alpha : avcodec_find_decoder(id);
  if (codec == nullptr) {
    throw Error(fmt::format("{}: this FFmpeg has no decoder for {}", demuxer_->name(), avcodec_get_name(id)));
  }
  decoder_.reset(allocated(avcodec_alloc_context3(codec)));
  check(avcodec_parameters_to_context(decoder_.get(), stream.codecpar), demuxer_->name());
  decoder_->pkt_timebase = stream.time_base;
  decoder_->thread_count = demuxer_->is_still_picture() ? 1 : settings_.threads;
  if (settings_.low_delay) decoder_->thread_type = FF_THREAD_SLICE;
  decoder_->flags |= AV_CODEC_FLAG_UNALIGNED;  // Or a crop at the left edge is rounded down.
  decoder_->max_pixels = kMaxPixels;
  decoder_->extra_hw_frames = settings_.frames_held;
  if (settings_.codec_device != nullptr && with_alpha == nullptr)
    offer_gpu(*decoder_, *settings_.codec_device);
  check(avcodec_open2(decoder_.get(), codec, nullptr), demuxer_->name());
}

Flaws VideoReader::flaws() const {
  return {damaged_ || demuxer_->met_damage(), times_.repaired() || demuxer_->clock_was_reset()};
}

const AVFrame* VideoReader::peek() {
  if (!peeked_) peeked_ = decode();
  return peeked_.get();
}

FramePtr VideoReader::read() { return peeked_ ? std::move(peeked_) : decode(); }

FramePtr VideoReader::decode() {
  FramePtr frame = make_frame();
  while (true) {
    const int status = avcodec_receive_frame(decoder_.get(), frame.get());
    if (status == AVERROR_EOF || (status == AVERROR(EAGAIN) && drained_)) return nullptr;
    if (status == AVERROR(EAGAIN)) {
      send_packet();
    } else if (status < 0) {
      note_failure(status);
    } else if (frame->best_effort_timestamp == AV_NOPTS_VALUE ||
               frame->best_effort_timestamp >= first_clean_ticks_) {
      break;
    }
  }
  check_frame_size(frame->width, frame->height, demuxer_->name());
  damaged_ |= frame->decode_error_flags != 0 || (frame->flags & AV_FRAME_FLAG_CORRUPT) != 0;
  const AVRational container_aspect = demuxer_->video().sample_aspect_ratio;
  if (container_aspect.num > 0) frame->sample_aspect_ratio = container_aspect;
  // What failed before the first clean frame after a seek only lacked its references.
  if (first_clean_ticks_ != INT64_MIN && frame->best_effort_timestamp == first_clean_ticks_)
    damaged_ = damaged_before_seek_;
  // A live stream is joined in the middle, where nothing decodes until a keyframe comes.
  if (!std::exchange(has_decoded_, true) && demuxer_->feed() != nullptr) damaged_ = false;
  times_.apply(*frame);
  complete_colour_tags(*frame);
  return frame;
}

void VideoReader::send_packet() {
  started_ = true;
  while (PacketPtr packet = demuxer_->read()) {
    if (packet->stream_index != demuxer_->video().index) {
      if (settings_.on_other_packet) settings_.on_other_packet(std::move(packet));
      continue;
    }
    // An empty packet would end the stream. Containers use one to repeat a frame.
    if (packet->size == 0 || (awaits_keyframe_ && (packet->flags & AV_PKT_FLAG_KEY) == 0)) continue;
    if (std::exchange(awaits_keyframe_, false)) {
      // A flush makes FFmpeg build the GPU's H.264 decoder anew, which stalls every job on that GPU.
      const bool follows_on = packet->pts > newest_sent_ticks_ && is_h264_idr(*decoder_, *packet);
      if (!follows_on) avcodec_flush_buffers(decoder_.get());
      first_clean_ticks_ = newest_sent_ticks_ = packet->pts;
    }
    newest_sent_ticks_ = std::max(newest_sent_ticks_, packet->pts);
    damaged_ |= (packet->flags & AV_PKT_FLAG_CORRUPT) != 0 && !demuxer_->clock_may_jump();
    note_failure(avcodec_send_packet(decoder_.get(), packet.get()));
    return;
  }
  drained_ = true;
  // After a seek into an open group, FFmpeg's H.264 decoder takes the frames it still holds for unclean.
  if (first_clean_ticks_ != INT64_MIN) decoder_->flags |= AV_CODEC_FLAG_OUTPUT_CORRUPT;
  note_failure(avcodec_send_packet(decoder_.get(), nullptr));
}

void VideoReader::note_failure(int status) {
  // Running out of memory or losing the GPU is no fault of the file, and skipping frames would hide it.
  if (status == AVERROR(ENOMEM) || (status == AVERROR_EXTERNAL && decoder_->hw_frames_ctx != nullptr)) {
    check(status, "decoding " + demuxer_->name());
  }
  damaged_ |= status < 0 && status != AVERROR_EOF;
}

void VideoReader::seek(std::int64_t ticks) {
  const std::int64_t start = demuxer_->video().start_time;
  const std::int64_t second = av_rescale_q(1, {1, 1}, time_base()) + 1;
  // Containers land late, or on a frame from which the decoder needs a while to recover. So try, and look.
  for (std::int64_t margin = 0; start != AV_NOPTS_VALUE && ticks - margin > start;
       margin = margin * 3 + second) {
    if (!demuxer_->seek(ticks - margin)) break;
    restart();
    awaits_keyframe_ = true;
    first_clean_ticks_ = INT64_MAX;  // Frames from before the seek may still come out.
    const AVFrame* first = peek();
    if (first != nullptr && first->best_effort_timestamp != AV_NOPTS_VALUE && first->pts <= ticks) return;
  }
  if (!started_) return;
  demuxer_ = std::make_unique<Demuxer>(demuxer_->settings(), settings_.stop);
  restart();
  open_decoder();
}

void VideoReader::restart() {
  peeked_.reset();
  damaged_before_seek_ = damaged_;
  if (drained_) avcodec_flush_buffers(decoder_.get());
  decoder_->flags &= ~AV_CODEC_FLAG_OUTPUT_CORRUPT;
  times_.restart();
  drained_ = awaits_keyframe_ = false;
  first_clean_ticks_ = INT64_MIN;
}

}  // namespace lcdfx::media
