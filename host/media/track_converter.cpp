#include "media/track_converter.hpp"

#include <fmt/core.h>

#include <optional>
#include <set>
#include <vector>

#include "media/filter_graph.hpp"

namespace lcdfx::media {
namespace {

CodecContextPtr open_track_decoder(const AVStream& track) {
  const char* name = avcodec_get_name(track.codecpar->codec_id);
  const AVCodec* codec = avcodec_find_decoder(track.codecpar->codec_id);
  if (codec == nullptr) throw Error(fmt::format("this FFmpeg has no decoder for {}", name));
  CodecContextPtr decoder(allocated(avcodec_alloc_context3(codec)));
  check(avcodec_parameters_to_context(decoder.get(), track.codecpar), name);
  decoder->pkt_timebase = track.time_base;
  // The run-up is trimmed by its times. The decoder would count it from a first packet that may be cut off.
  decoder->delay = 0;
  check(avcodec_open2(decoder.get(), codec, nullptr), name);
  return decoder;
}

void name_channels(AVChannelLayout& layout) {
  if (layout.order == AV_CHANNEL_ORDER_UNSPEC) av_channel_layout_default(&layout, layout.nb_channels);
}

class SoundConverter final : public TrackConverter {
 public:
  SoundConverter(const AVStream& track, const AVCodec& codec, bool global_header)
      : decoder_(open_track_decoder(track)), encoder_(allocated(avcodec_alloc_context3(&codec))) {
    const bool opus = codec.id == AV_CODEC_ID_OPUS;
    AVChannelLayout& layout = encoder_->ch_layout;
    check(av_channel_layout_copy(&layout, &decoder_->ch_layout), codec.name);
    name_channels(layout);
    // AAC and Opus have a standard form of 5.1 only with the surround pair at the back.
    if (layout_name(layout) == "5.1(side)") av_channel_layout_from_mask(&layout, AV_CH_LAYOUT_5POINT1_BACK);
    if (layout_name(layout) == "5.0(side)") av_channel_layout_from_mask(&layout, AV_CH_LAYOUT_5POINT0_BACK);
    if (opus && layout_name(layout) == "4.0") av_channel_layout_from_mask(&layout, AV_CH_LAYOUT_QUAD);
    encoder_->sample_rate = !opus && decoder_->sample_rate == 44100 ? 44100 : 48000;
    encoder_->sample_fmt = opus                          ? AV_SAMPLE_FMT_FLT
                           : codec.id == AV_CODEC_ID_MP2 ? AV_SAMPLE_FMT_S16
                                                         : AV_SAMPLE_FMT_FLTP;
    encoder_->time_base = {1, encoder_->sample_rate};
    encoder_->bit_rate = std::int64_t{layout.nb_channels} * (opus ? 64000 : 96000);
    if (global_header) encoder_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    const auto open = [&](const Dictionary& options) {
      return open_with(options, "",
                       [&](AVDictionary** given) { return avcodec_open2(encoder_.get(), &codec, given); });
    };
    // Opus keeps any other layout as channels without names.
    const std::set<std::string> named{"mono", "stereo", "3.0", "quad", "5.0", "5.1", "6.1", "7.1"};
    if (open(opus && !named.contains(layout_name(layout)) ? Dictionary{{"mapping_family", "255"}}
                                                          : Dictionary{}) < 0) {
      throw Error(fmt::format("stream {}: {} cannot hold its {} channels; write .mkv, or add --no-audio",
                              track.index, avcodec_get_name(codec.id), decoder_->ch_layout.nb_channels));
    }
  }

  [[nodiscard]] const AVCodecContext& encoder() const override { return *encoder_; }

  void convert(const AVPacket* packet, const PacketHandler& on_packet) override {
    avcodec_send_packet(decoder_.get(), packet);
    const FramePtr frame = make_frame();
    while (avcodec_receive_frame(decoder_.get(), frame.get()) >= 0) {
      name_channels(frame->ch_layout);
      const std::string form =
          fmt::format("{} {} {}", frame->format, frame->sample_rate, layout_name(frame->ch_layout));
      if (form != form_) start_resampler(*frame, form, on_packet);
      if (frame->pts != AV_NOPTS_VALUE)
        frame->pts = av_rescale_q(frame->pts, decoder_->pkt_timebase, encoder_->time_base);
      resample(frame.get(), on_packet);
    }
    if (packet != nullptr) return;
    resample(nullptr, on_packet);
    encode(nullptr, on_packet);
  }

 private:
  /// Broadcasts switch between stereo and surround as they go.
  void start_resampler(const AVFrame& frame, const std::string& form, const PacketHandler& on_packet) {
    resample(nullptr, on_packet);
    form_ = form;
    // async fills gaps and trims overlaps, which keeps the sound in step with its timestamps.
    resampler_.emplace(
        frame, encoder_->time_base,
        fmt::format(
            "aresample=async=1:min_hard_comp=0.03,aformat=sample_fmts={}:sample_rates={}:channel_layouts={},"
            "atrim=start_pts=0,asetnsamples=n={}",
            av_get_sample_fmt_name(encoder_->sample_fmt), encoder_->sample_rate,
            layout_name(encoder_->ch_layout), std::max(encoder_->frame_size, 1)));
  }

  void resample(const AVFrame* frame, const PacketHandler& on_packet) {
    if (!resampler_) return;
    resampler_->push(frame);
    while (const FramePtr resampled = resampler_->pull()) encode(resampled.get(), on_packet);
  }

  void encode(const AVFrame* frame, const PacketHandler& on_packet) {
    check(avcodec_send_frame(encoder_.get(), frame), "encoding the sound");
    for (PacketPtr packet = make_packet(); avcodec_receive_packet(encoder_.get(), packet.get()) >= 0;
         packet = make_packet()) {
      on_packet(std::move(packet));
    }
  }

  CodecContextPtr decoder_, encoder_;
  std::string form_;
  std::optional<FilterGraph> resampler_;
};

class SubtitleConverter final : public TrackConverter {
 public:
  SubtitleConverter(const AVStream& track, const AVCodec& codec)
      : decoder_(open_track_decoder(track)), encoder_(allocated(avcodec_alloc_context3(&codec))) {
    encoder_->time_base = track.time_base;
    // The header holds the styles, and is read as a C string.
    encoder_->subtitle_header_size = decoder_->subtitle_header_size;
    encoder_->subtitle_header =
        static_cast<std::uint8_t*>(allocated(av_mallocz(decoder_->subtitle_header_size + 1)));
    std::copy_n(decoder_->subtitle_header, decoder_->subtitle_header_size, encoder_->subtitle_header);
    check(avcodec_open2(encoder_.get(), &codec, nullptr), codec.name);
  }

  [[nodiscard]] const AVCodecContext& encoder() const override { return *encoder_; }

  void convert(const AVPacket* packet, const PacketHandler& on_packet) override {
    if (packet == nullptr) return;
    PacketPtr converted(allocated(av_packet_clone(packet)));
    AVSubtitle subtitle{};
    int decoded = 0;
    if (avcodec_decode_subtitle2(decoder_.get(), &subtitle, &decoded, converted.get()) < 0 || decoded == 0)
      return;
    const int size = subtitle.num_rects == 0
                         ? 0
                         : avcodec_encode_subtitle(encoder_.get(), text_.data(),
                                                   static_cast<int>(text_.size()), &subtitle);
    avsubtitle_free(&subtitle);
    if (size <= 0) return;
    av_packet_unref(converted.get());
    check(av_new_packet(converted.get(), size), "converting subtitles");
    std::copy_n(text_.data(), size, converted->data);
    converted->pts = converted->dts = packet->pts;
    converted->duration = packet->duration;
    converted->flags = AV_PKT_FLAG_KEY;
    on_packet(std::move(converted));
  }

 private:
  CodecContextPtr decoder_, encoder_;
  std::vector<std::uint8_t> text_ = std::vector<std::uint8_t>(1 << 16);
};

}  // namespace

std::unique_ptr<TrackConverter> convert_sound(const AVStream& track, const AVCodec& codec,
                                              bool global_header) {
  return std::make_unique<SoundConverter>(track, codec, global_header);
}

std::unique_ptr<TrackConverter> convert_subtitles(const AVStream& track, const AVCodec& codec) {
  return std::make_unique<SubtitleConverter>(track, codec);
}

}  // namespace lcdfx::media
