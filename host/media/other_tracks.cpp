#include "media/other_tracks.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lcdfx::media {
namespace {

/// FFmpeg writes more into MP4 and transport streams than players read from them, so those have lists.
bool holds_track(const Destination& destination, AVCodecID id) {
  const bool broadcast_sound =
      is_one_of(id, {AV_CODEC_ID_AAC, AV_CODEC_ID_MP3, AV_CODEC_ID_AC3, AV_CODEC_ID_EAC3});
  if (destination.format == "mpegts") {
    return broadcast_sound ||
           is_one_of(id, {AV_CODEC_ID_MP2, AV_CODEC_ID_OPUS, AV_CODEC_ID_DTS, AV_CODEC_ID_TRUEHD,
                          AV_CODEC_ID_AAC_LATM, AV_CODEC_ID_DVB_SUBTITLE, AV_CODEC_ID_DVB_TELETEXT});
  }
  if (destination.format == "rtsp" || destination.format == "flv") return id == AV_CODEC_ID_AAC;
  const bool listed = avformat_query_codec(destination.container, id, FF_COMPLIANCE_NORMAL) == 1;
  if (!destination.is_quicktime_like()) return listed;
  const bool pcm = destination.format == "mov" && std::string_view(avcodec_get_name(id)).starts_with("pcm_");
  const bool opus = destination.format == "mp4" && id == AV_CODEC_ID_OPUS;
  return listed &&
         (broadcast_sound || pcm || opus || is_one_of(id, {AV_CODEC_ID_ALAC, AV_CODEC_ID_MOV_TEXT}));
}

const AVCodec* stand_in_codec(const Destination& destination, const AVCodecParameters& track) {
  const AVCodecDescriptor* descriptor = avcodec_descriptor_get(track.codec_id);
  const bool text = descriptor != nullptr && (descriptor->props & AV_CODEC_PROP_TEXT_SUB) != 0;
  if (track.codec_type != AVMEDIA_TYPE_AUDIO && !text) return nullptr;
  for (const char* name :
       text ? std::array{"mov_text", "subrip", "webvtt"} : std::array{"aac", "libopus", "mp2"}) {
    const AVCodec* codec = avcodec_find_encoder_by_name(name);
    if (codec != nullptr && holds_track(destination, codec->id)) return codec;
  }
  return nullptr;
}

void copy_tags(AVDictionary*& to, const AVDictionary* from) {
  // These describe the input's own encoding.
  constexpr std::array kStale{
      "encoder",    "duration",  "major_brand", "minor_version", "compatible_brands", "rotate",
      "alpha_mode", "vendor_id", "BPS",         "NUMBER_OF_",    "_STATISTICS_"};
  av_dict_copy(&to, from, 0);
  for (const char* prefix : kStale) {
    while (const AVDictionaryEntry* entry = av_dict_get(to, prefix, nullptr, AV_DICT_IGNORE_SUFFIX)) {
      av_dict_set(&to, std::string(entry->key).c_str(), nullptr, 0);
    }
  }
}

AVStream& add_stream_like(AVFormatContext& output, const AVStream& track, const TrackConverter* converter) {
  AVStream& stream = *allocated(avformat_new_stream(&output, nullptr));
  check(converter != nullptr ? avcodec_parameters_from_context(stream.codecpar, &converter->encoder())
                             : avcodec_parameters_copy(stream.codecpar, track.codecpar),
        "copying a track");
  stream.codecpar->codec_tag = 0;
  if (converter == nullptr) forget_cut_padding(*stream.codecpar);
  stream.time_base = converter != nullptr ? converter->encoder().time_base : track.time_base;
  stream.disposition = track.disposition;
  copy_tags(stream.metadata, track.metadata);
  // MP4 files name a track in either of two places, and FFmpeg reads one back under another key.
  if (const AVDictionaryEntry* name = av_dict_get(track.metadata, "name", nullptr, 0)) {
    av_dict_set(&stream.metadata, "title", name->value, AV_DICT_DONT_OVERWRITE);
  }
  if (const AVDictionaryEntry* title = av_dict_get(stream.metadata, "title", nullptr, 0)) {
    if (std::string_view(output.oformat->name) != "matroska")
      av_dict_set(&stream.metadata, "handler_name", title->value, 0);
  }
  return stream;
}

/// Returns whether the container holds this cover or font.
bool add_attachment(AVFormatContext& output, const AVStream& track, const OutputRequest& request,
                    std::vector<OtherTrack>& tracks) {
  const Destination& destination = request.destination;
  const bool cover = (track.disposition & AV_DISPOSITION_ATTACHED_PIC) != 0;
  const AVCodecID id = track.codecpar->codec_id;
  if (cover && !is_one_of(id, {AV_CODEC_ID_MJPEG, AV_CODEC_ID_PNG})) return false;
  if (cover && destination.format == "mp4" && destination.location == Location::kFile) {
    tracks.push_back({track.index,
                      track.time_base,
                      &add_stream_like(output, track, nullptr),
                      {track, request.span, false},
                      nullptr});
    return true;
  }
  if (destination.format != "matroska") return false;
  AVStream& stream = add_stream_like(output, track, nullptr);
  if (!cover) return true;
  // Matroska keeps a cover as an attached file.
  AVCodecParameters& file = *stream.codecpar;
  file.codec_type = AVMEDIA_TYPE_ATTACHMENT;
  stream.disposition = 0;
  set_extradata(file, {track.attached_pic.data, static_cast<std::size_t>(track.attached_pic.size)});
  av_dict_set(&stream.metadata, "filename", id == AV_CODEC_ID_PNG ? "cover.png" : "cover.jpg",
              AV_DICT_DONT_OVERWRITE);
  av_dict_set(&stream.metadata, "mimetype", id == AV_CODEC_ID_PNG ? "image/png" : "image/jpeg",
              AV_DICT_DONT_OVERWRITE);
  return true;
}

/// Returns whether the track is carried over.
bool add_track(AVFormatContext& output, const AVStream& track, const OutputRequest& request,
               std::vector<OtherTrack>& tracks) {
  const AVCodecParameters& codec = *track.codecpar;
  if (codec.codec_type == AVMEDIA_TYPE_ATTACHMENT || (track.disposition & AV_DISPOSITION_ATTACHED_PIC) != 0) {
    return add_attachment(output, track, request, tracks);
  }
  const bool sound = codec.codec_type == AVMEDIA_TYPE_AUDIO;
  if (sound ? codec.sample_rate <= 0 || codec.ch_layout.nb_channels <= 0
            : codec.codec_type != AVMEDIA_TYPE_SUBTITLE)
    return false;
  std::unique_ptr<TrackConverter> converter;
  // AAC from a transport stream has its header in its packets, too late for an output that cannot go back.
  const bool global_header = (output.oformat->flags & AVFMT_GLOBALHEADER) != 0;
  const bool headless = codec.codec_id == AV_CODEC_ID_AAC && codec.extradata_size == 0 && global_header &&
                        request.destination.location != Location::kFile;
  if (headless || !holds_track(request.destination, codec.codec_id)) {
    const AVCodec* stand_in = stand_in_codec(request.destination, codec);
    if (stand_in == nullptr || avcodec_find_decoder(codec.codec_id) == nullptr) return false;
    converter = sound ? convert_sound(track, *stand_in, global_header) : convert_subtitles(track, *stand_in);
    request.notify(Severity::kNote, fmt::format("stream {} is converted from {} to {}, which {} holds",
                                                track.index, avcodec_get_name(codec.codec_id),
                                                avcodec_get_name(stand_in->id), request.destination.format));
  }
  AVStream& stream = add_stream_like(output, track, converter.get());
  const TrackCutter cutter(track, request.span, converter || request.destination.is_quicktime_like());
  tracks.push_back({track.index, track.time_base, &stream, cutter, std::move(converter)});
  return true;
}

/// QuickTime keeps chapters and the timecode as tracks, which the muxer makes anew from what is copied.
bool is_remade_by_muxer(const AVStream& track) {
  const std::uint32_t tag = track.codecpar->codec_tag;
  return track.codecpar->codec_type == AVMEDIA_TYPE_DATA &&
         (tag == MKTAG('t', 'e', 'x', 't') || tag == MKTAG('t', 'm', 'c', 'd'));
}

}  // namespace

std::vector<OtherTrack> add_other_tracks(AVFormatContext& output, const OutputRequest& request) {
  const AVFormatContext& input = request.input->format();
  const std::vector<const AVStream*> videos = request.input->video_tracks();
  std::vector<OtherTrack> tracks;
  std::string left_out;
  for (unsigned index = 0; index < input.nb_streams; ++index) {
    const AVStream& track = *input.streams[index];
    const AVMediaType type = track.codecpar->codec_type;
    const bool unwanted = type == AVMEDIA_TYPE_AUDIO && !request.settings.audio;
    const bool video = std::find(videos.begin(), videos.end(), &track) != videos.end();
    if (unwanted || video || is_remade_by_muxer(track) || add_track(output, track, request, tracks)) continue;
    const char* kind = av_get_media_type_string(type);
    const AVCodecDescriptor* codec = avcodec_descriptor_get(track.codecpar->codec_id);
    left_out += fmt::format("{}{} ({} {})", left_out.empty() ? "" : ", ", index,
                            codec != nullptr ? codec->name : "unknown", kind != nullptr ? kind : "data");
  }
  if (!left_out.empty()) {
    request.notify(Severity::kWarning, fmt::format("left out, because {} cannot hold it: stream {}",
                                                   request.destination.format, left_out));
  }
  return tracks;
}

void copy_tags_and_chapters(AVFormatContext& output, AVStream& video, const OutputRequest& request) {
  const AVFormatContext& input = request.input->format();
  copy_tags(output.metadata, input.metadata);
  copy_tags(video.metadata, request.input->video().metadata);
  video.disposition = request.input->video().disposition;
  if (input.nb_chapters == 0) return;
  output.chapters = static_cast<AVChapter**>(allocated(av_calloc(input.nb_chapters, sizeof(AVChapter*))));
  for (unsigned index = 0; index < input.nb_chapters; ++index) {
    const AVChapter& original = *input.chapters[index];
    const auto on_output_clock = [&](std::int64_t ticks) {
      const Span& span = request.span;
      return std::clamp(av_rescale_q(ticks, original.time_base, kMicroseconds), span.begin_us, span.end_us) -
             span.begin_us;
    };
    const std::int64_t start_us = on_output_clock(original.start);
    const std::int64_t end_us = on_output_clock(original.end);
    if (end_us <= start_us && original.end > original.start) continue;
    auto* chapter = static_cast<AVChapter*>(allocated(av_mallocz(sizeof(AVChapter))));
    output.chapters[output.nb_chapters++] = chapter;
    *chapter = {.id = original.id, .time_base = {1, 1000}, .start = start_us / 1000, .end = end_us / 1000};
    av_dict_copy(&chapter->metadata, original.metadata, 0);
  }
}

}  // namespace lcdfx::media
