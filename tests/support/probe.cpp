#include "support/probe.hpp"

#include <algorithm>
#include <cmath>

#include "media/filter_graph.hpp"

namespace lcdfx::test {
namespace {

const AVPixFmtDescriptor& descriptor_of(const AVFrame& frame) {
  return *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
}

std::vector<std::uint16_t> stored_row(const AVFrame& frame, int channel, int x, int y, int width) {
  const AVPixFmtDescriptor& pixels = descriptor_of(frame);
  const bool chroma = channel == 1 || channel == 2;
  const int shift_x = chroma ? pixels.log2_chroma_w : 0;
  std::vector<std::uint16_t> row(AV_CEIL_RSHIFT(width, shift_x));
  std::array<const std::uint8_t*, 4> planes{frame.data[0], frame.data[1], frame.data[2], frame.data[3]};
  av_read_image_line(row.data(), planes.data(), frame.linesize, &pixels, x >> shift_x,
                     y >> (chroma ? pixels.log2_chroma_h : 0), channel, static_cast<int>(row.size()), 0);
  return row;
}

Tags tags_in(const AVDictionary* dictionary) {
  Tags tags;
  for (const AVDictionaryEntry* entry = nullptr;
       (entry = av_dict_get(dictionary, "", entry, AV_DICT_IGNORE_SUFFIX)) != nullptr;) {
    std::string key = entry->key;
    for (char& letter : key) letter = static_cast<char>(std::tolower(letter));
    tags[key] = entry->value;
  }
  return tags;
}

double first_channel_at(const AVFrame& frame, int index) {
  const auto format = static_cast<AVSampleFormat>(frame.format);
  const int at = av_sample_fmt_is_planar(format) != 0 ? index : index * frame.ch_layout.nb_channels;
  switch (av_get_packed_sample_fmt(format)) {
    case AV_SAMPLE_FMT_S16: return reinterpret_cast<const std::int16_t*>(frame.data[0])[at] / 0x1p15;
    case AV_SAMPLE_FMT_S32: return reinterpret_cast<const std::int32_t*>(frame.data[0])[at] / 0x1p31;
    case AV_SAMPLE_FMT_FLT: return reinterpret_cast<const float*>(frame.data[0])[at];
    default: return 0;
  }
}

/// Fills in one Track.
class TrackProbe {
 public:
  TrackProbe(const AVStream& stream, bool decodes) : stream_(stream) {
    const AVCodecParameters& codec = *stream.codecpar;
    const AVRational aspect =
        stream.sample_aspect_ratio.num > 0 ? stream.sample_aspect_ratio : codec.sample_aspect_ratio;
    track = {.type = codec.codec_type,
             .codec = avcodec_get_name(codec.codec_id),
             .tags = tags_in(stream.metadata),
             .disposition = stream.disposition,
             .pixel_aspect = aspect.num > 0 ? av_q2d(aspect) : 1,
             .channel_layout = media::layout_name(codec.ch_layout)};
    if (!decodes || (track.type != AVMEDIA_TYPE_VIDEO && track.type != AVMEDIA_TYPE_AUDIO)) return;
    decoder_.reset(avcodec_alloc_context3(track.tags.contains("alpha_mode")
                                              ? avcodec_find_decoder_by_name("libvpx-vp9")
                                              : avcodec_find_decoder(codec.codec_id)));
    avcodec_parameters_to_context(decoder_.get(), &codec);
    decoder_->pkt_timebase = stream.time_base;
    media::check(avcodec_open2(decoder_.get(), nullptr, nullptr), track.codec);
  }

  /// Null ends the stream.
  void take(const AVPacket* packet) {
    if (packet != nullptr) note(*packet);
    if (!decoder_) return;
    faults += static_cast<int>(avcodec_send_packet(decoder_.get(), packet) < 0);
    for (auto frame = media::make_frame(); avcodec_receive_frame(decoder_.get(), frame.get()) >= 0;
         frame = media::make_frame()) {
      faults += static_cast<int>(frame->decode_error_flags != 0);
      const double seconds = media::to_seconds(frame->best_effort_timestamp, stream_.time_base);
      if (track.type == AVMEDIA_TYPE_AUDIO) {
        listen(*frame, seconds);
      } else {
        track.frames.push_back({seconds, std::move(frame)});
      }
    }
  }

  Track track;
  int faults = 0;

 private:
  void note(const AVPacket& packet) {
    track.packets.emplace_back(packet.data, packet.data + packet.size);
    if (packet.pts != AV_NOPTS_VALUE) {
      track.packet_seconds.push_back(media::to_seconds(packet.pts, stream_.time_base));
      track.end_seconds =
          std::max(track.end_seconds, media::to_seconds(packet.pts + packet.duration, stream_.time_base));
    }
    if (packet.dts == AV_NOPTS_VALUE) return;
    faults += static_cast<int>(packet.dts <= last_dts_);
    last_dts_ = packet.dts;
  }

  void listen(const AVFrame& frame, double seconds) {
    if (std::isnan(now_)) now_ = seconds;
    for (int index = 0; index < frame.nb_samples; ++index, now_ += 1.0 / frame.sample_rate) {
      if (std::abs(first_channel_at(frame, index)) < 0.04) continue;
      if (now_ - last_loud_ > 0.1) track.beeps.push_back(now_);
      last_loud_ = now_;
    }
  }

  const AVStream& stream_;
  media::CodecContextPtr decoder_;
  std::int64_t last_dts_ = INT64_MIN;
  double now_ = NAN;
  double last_loud_ = -INFINITY;
};

}  // namespace

std::string DecodedFrame::pixel_format() const { return descriptor_of(*frame).name; }

int DecodedFrame::sample(int channel, int x, int y) const { return stored_row(*frame, channel, x, y, 1)[0]; }

Rgb DecodedFrame::rgb(int x, int y) const {
  const AVPixFmtDescriptor& pixels = descriptor_of(*frame);
  const int bits = pixels.comp[0].depth;
  const bool rgb = (pixels.flags & AV_PIX_FMT_FLAG_RGB) != 0;
  const bool full = rgb || frame->color_range == AVCOL_RANGE_JPEG;
  const double unit = full ? 255.0 / ((1 << bits) - 1) : std::ldexp(1.0, 8 - bits);
  const Rgb stored{sample(0, x, y) * unit, sample(1, x, y) * unit, sample(2, x, y) * unit};
  if (rgb) return stored;
  const AVColorSpace matrix = frame->colorspace;
  const bool hd = matrix == AVCOL_SPC_BT709 || (matrix == AVCOL_SPC_UNSPECIFIED && frame->height > 576);
  const bool wide = matrix == AVCOL_SPC_BT2020_NCL;
  const double kr = wide ? 0.2627 : hd ? 0.2126 : 0.299;
  const double kb = wide ? 0.0593 : hd ? 0.0722 : 0.114;
  const double luma = full ? stored[0] : (stored[0] - 16) * 255 / 219;
  const double chroma_gain = full ? 2 : 2 * 255.0 / 224;
  const double red = luma + (stored[2] - 128) * chroma_gain * (1 - kr);
  const double blue = luma + (stored[1] - 128) * chroma_gain * (1 - kb);
  return {red, (luma - kr * red - kb * blue) / (1 - kr - kb), blue};
}

int largest_difference(const DecodedFrame& first, const DecodedFrame& second) {
  if (first.size() != second.size() || first.pixel_format() != second.pixel_format()) return INT_MAX;
  int largest = 0;
  for (int channel = 0; channel < descriptor_of(*first.frame).nb_components; ++channel) {
    for (int y = 0; y < first.frame->height; ++y) {
      const auto one = stored_row(*first.frame, channel, 0, y, first.frame->width);
      const auto other = stored_row(*second.frame, channel, 0, y, first.frame->width);
      for (std::size_t x = 0; x < one.size(); ++x) largest = std::max(largest, std::abs(one[x] - other[x]));
    }
  }
  return largest;
}

const Track& Probe::track(AVMediaType type, int number) const {
  for (const Track& each : tracks) {
    if (each.type == type && number-- == 0) return each;
  }
  throw std::runtime_error(std::string("too few tracks of ") + av_get_media_type_string(type));
}

std::vector<std::string> Probe::codecs() const {
  std::vector<std::string> names;
  for (const Track& each : tracks) {
    if (each.type != AVMEDIA_TYPE_DATA) names.push_back(each.codec);
  }
  return names;
}

std::vector<double> Probe::frame_times() const {
  std::vector<double> times(frames().size());
  for (std::size_t i = 0; i < times.size(); ++i) times[i] = frames()[i].seconds - frames()[0].seconds;
  return times;
}

Probe probe(const std::string& path, bool decodes) {
  media::initialise();
  AVFormatContext* opened = nullptr;
  // A transport stream of a few packets is too short to be recognised.
  const AVInputFormat* container = path.ends_with(".ts") ? av_find_input_format("mpegts") : nullptr;
  media::check(avformat_open_input(&opened, ("file:" + path).c_str(), container, nullptr), path);
  const std::unique_ptr<AVFormatContext, media::FreeByAddress<avformat_close_input>> format(opened);
  media::check(avformat_find_stream_info(opened, nullptr), path);
  Probe result{.tags = tags_in(format->metadata)};
  for (unsigned index = 0; index < format->nb_chapters; ++index) {
    const AVChapter& chapter = *format->chapters[index];
    const auto seconds = [&](std::int64_t ticks) {
      return std::round(media::to_seconds(ticks, chapter.time_base) * 1000) / 1000;
    };
    result.chapters.push_back(
        {tags_in(chapter.metadata)["title"], seconds(chapter.start), seconds(chapter.end)});
  }
  std::vector<TrackProbe> tracks;
  for (unsigned index = 0; index < format->nb_streams; ++index)
    tracks.emplace_back(*format->streams[index], decodes);
  for (const auto packet = media::make_packet(); av_read_frame(opened, packet.get()) >= 0;
       av_packet_unref(packet.get())) {
    tracks.at(packet->stream_index).take(packet.get());
  }
  for (TrackProbe& each : tracks) {
    each.take(nullptr);
    result.faults += each.faults;
    result.tracks.push_back(std::move(each.track));
  }
  return result;
}

}  // namespace lcdfx::test
