#include "media/encoder_choice.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "media/pixel_formats.hpp"

namespace lcdfx::media {
namespace {

using Names = std::vector<std::string>;

/// Each codec's encoders, the best first.
const std::map<std::string, Names>& families() {
  static const std::map<std::string, Names> kFamilies{{"h264", {"h264_nvenc", "libx264"}},
                                                      {"hevc", {"hevc_nvenc", "libx265"}},
                                                      {"av1", {"av1_nvenc", "libsvtav1", "libaom-av1"}},
                                                      {"vp9", {"libvpx-vp9"}},
                                                      {"prores", {"prores_ks"}},
                                                      {"ffv1", {"ffv1"}}};
  return kFamilies;
}

Names encoders_of(const std::string& codec) {
  const auto family = families().find(codec == "h265" ? "hevc" : codec);
  return family != families().end() ? family->second : Names{codec};
}

std::string encoder_name(AVCodecID id) {
  const AVCodec* codec = avcodec_find_encoder(id);
  return codec != nullptr ? codec->name : avcodec_get_name(id);
}

std::string picture_encoder(const std::string& extension) {
  if (extension == "webp") return "libwebp";
  return encoder_name(av_guess_codec(av_guess_format("image2", nullptr, nullptr), nullptr,
                                     ("x." + extension).c_str(), nullptr, AVMEDIA_TYPE_VIDEO));
}

Names default_encoders(const EncoderRequest& request) {
  const Destination& destination = request.destination;
  const std::string& format = destination.format;
  const bool lossless = request.output.quality == Quality::kLossless;
  if (destination.holds_pictures()) return {picture_encoder(format)};
  if (format == "yuv4mpegpipe") return {"wrapped_avframe"};
  if (format == "v4l2") return {"rawvideo"};
  if (format == "webm") return encoders_of("vp9");
  const bool holds_anything = format == "matroska" || format == "avi" || format == "nut";
  if (!holds_anything && !destination.is_quicktime_like() && format != "mpegts" && format != "flv" &&
      format != "rtsp") {
    const AVCodecID usual = destination.container->video_codec;
    return families().contains(avcodec_get_name(usual)) ? encoders_of(avcodec_get_name(usual))
                                                        : Names{encoder_name(usual)};
  }
  if (lossless && holds_anything) return {"ffv1"};
  if (request.transparent && format == "mov") return lossless ? Names{"png"} : encoders_of("prores");
  if (request.transparent && format == "matroska") return encoders_of("vp9");
  if (request.source.is_hdr() && format != "flv" && format != "avi" && format != "ipod")
    return {"hevc_nvenc", "libx265", "libx264"};
  return encoders_of("h264");
}

/// Drops and swaps those of a family that do not suit the request.
Names narrowed(Names names, const EncoderRequest& request) {
  if (names.size() == 1) return names;
  const bool lossless = request.output.quality == Quality::kLossless;
  // A user's options are meant for the encoder that every machine has.
  const bool software =
      request.codec_device == nullptr || lossless || !request.output.encoder_options.empty();
  std::erase_if(names, [&](const std::string& name) {
    return (software && name.ends_with("_nvenc")) || ((lossless || request.low_delay) && name == "libsvtav1");
  });
  const AVPixelFormat asked = av_get_pix_fmt(request.output.pixel_format.c_str());
  const AVPixelFormat kept = asked != AV_PIX_FMT_NONE ? asked
                             : lossless               ? request.source.pixel_format
                                                      : AV_PIX_FMT_YUV420P;
  if ((av_pix_fmt_desc_get(kept)->flags & AV_PIX_FMT_FLAG_RGB) != 0) {
    std::replace(names.begin(), names.end(), std::string("libx264"), std::string("libx264rgb"));
  }
  return names;
}

bool holds(const Destination& destination, const AVCodec& codec) {
  if (destination.holds_pictures()) return picture_encoder(destination.format) == codec.name;
  if (destination.format == "v4l2") return codec.id == AV_CODEC_ID_RAWVIDEO;
  if (destination.container == nullptr) return true;
  if (destination.format == "yuv4mpegpipe") return codec.id == AV_CODEC_ID_WRAPPED_AVFRAME;
  // A transport stream takes anything, as private data that nothing plays.
  if (destination.format == "mpegts") {
    return is_one_of(codec.id, {AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_MPEG2VIDEO,
                                AV_CODEC_ID_MPEG1VIDEO, AV_CODEC_ID_MPEG4});
  }
  return avformat_query_codec(destination.container, codec.id, FF_COMPLIANCE_NORMAL) != 0;
}

bool can_be_lossless(const AVCodec& codec) {
  const std::string_view name = codec.name;
  const bool by_nature = (avcodec_descriptor_get(codec.id)->props & AV_CODEC_PROP_LOSSLESS) != 0;
  return by_nature || name == "libx265" || name == "hevc_nvenc" || name == "libvpx-vp9" ||
         name == "libaom-av1";
}

EncoderSpec spec_for(const EncoderRequest& request, const AVCodec* codec) {
  const OutputSettings& output = request.output;
  const bool lossless = output.quality == Quality::kLossless;
  EncoderSpec spec{.codec = codec,
                   .format = output_format({request.source, request.destination,
                                            av_get_pix_fmt(output.pixel_format.c_str()), lossless},
                                           codec)};
  if (codec == nullptr) return spec;
  if (lossless && !can_be_lossless(*codec)) {
    throw Error::usage(fmt::format("--quality lossless: the encoder {} always loses something", codec->name));
  }
  const AVPixelFormat pixels = spec.format.pixel_format;
  spec.gpu_frames = request.codec_device != nullptr && std::string_view(codec->name).ends_with("_nvenc") &&
                    (pixels == AV_PIX_FMT_NV12 || pixels == AV_PIX_FMT_P010 || pixels == AV_PIX_FMT_YUV444P);
  spec.global_header = request.destination.container != nullptr &&
                       (request.destination.container->flags & AVFMT_GLOBALHEADER) != 0;
  spec.users_options = !output.encoder_options.empty();
  spec.options = spec.users_options
                     ? output.encoder_options
                     : tuned_options(spec, {output.quality, request.masked, request.low_delay});
  // Whoever joins a stream sees nothing until its next keyframe, and streaming services ask for this gap.
  constexpr double kLiveKeyframeSeconds = 2;
  if (request.low_delay)
    spec.options.emplace("g", fmt::format("{:.0f}", kLiveKeyframeSeconds * av_q2d(spec.format.frame_rate)));
  return spec;
}

void mention_losses(const EncoderRequest& request, const EncoderSpec& spec, const Notify& notify) {
  const VideoFormat& source = request.source;
  const VideoFormat& output = spec.format;
  if (output.size != source.size) {
    notify(Severity::kNote, fmt::format("{} needs even sizes, so the edge is repeated to make {}x{}",
                                        spec.codec->name, output.size.width, output.size.height));
  }
  if (source.is_hdr() && !output.is_hdr())
    notify(Severity::kNote, "the output cannot hold HDR, so it is tone-mapped to SDR");
  if (output.is_hdr() &&
      (spec.codec->id == AV_CODEC_ID_RAWVIDEO || spec.codec->id == AV_CODEC_ID_WRAPPED_AVFRAME)) {
    notify(Severity::kWarning,
           "raw frames carry no HDR tags; give them to the program that reads the output");
  }
  if (request.transparent && (av_pix_fmt_desc_get(output.pixel_format)->flags & AV_PIX_FMT_FLAG_ALPHA) == 0) {
    notify(Severity::kWarning, "this output cannot hold transparency; .webm, .mov, .mkv and .png can");
  }
}

}  // namespace

void check_encoder_settings(const OutputSettings& output, const Destination& destination) {
  if (!output.pixel_format.empty()) {
    const AVPixFmtDescriptor* pixels = av_pix_fmt_desc_get(av_get_pix_fmt(output.pixel_format.c_str()));
    if (pixels == nullptr || (pixels->flags & AV_PIX_FMT_FLAG_HWACCEL) != 0) {
      throw Error::usage("--pix-fmt: '" + output.pixel_format +
                         "' is no pixel format; try yuv420p or yuv444p10le");
    }
  }
  if (output.codec.empty()) return;
  for (const std::string& name : encoders_of(output.codec)) {
    const AVCodec* codec = avcodec_find_encoder_by_name(name.c_str());
    if (codec == nullptr || codec->type != AVMEDIA_TYPE_VIDEO) continue;
    if (holds(destination, *codec)) return;
    throw Error::usage(fmt::format("{}: the format {} cannot hold {}; try .mkv", destination.name,
                                   destination.format, output.codec));
  }
  throw Error::usage("--codec: this FFmpeg has no video encoder '" + output.codec +
                     "'; `lcdfx info` lists some");
}

EncoderSpec choose_encoder(const EncoderRequest& request, const Notify& notify) {
  const bool named = !request.output.codec.empty();
  if (!named && request.destination.kind == Destination::Kind::kNothing) return spec_for(request, nullptr);
  const Names names =
      narrowed(named ? encoders_of(request.output.codec) : default_encoders(request), request);
  Error failure(fmt::format("this FFmpeg has no encoder {}{}", names.back(),
                            named ? "" : "; name another with --codec"));
  for (const std::string& name : names) {
    const AVCodec* codec = avcodec_find_encoder_by_name(name.c_str());
    if (codec == nullptr) continue;
    try {
      EncoderSpec spec = spec_for(request, codec);
      const BufferPtr gpu_frames = make_gpu_frames(spec, request.codec_device);
      const Encoder trial(spec, gpu_frames.get());
      mention_losses(request, spec, notify);
      return spec;
    } catch (const Error& error) {
      failure = error;
    }
  }
  throw failure;
}

bool can_join_segments(const EncoderSpec& spec) {
  if (spec.codec == nullptr) return true;
  const AVCodecID id = spec.codec->id;
  const bool intra_only = (avcodec_descriptor_get(id)->props & AV_CODEC_PROP_INTRA_ONLY) != 0;
  return intra_only || id == AV_CODEC_ID_PNG || families().contains(avcodec_get_name(id));
}

std::vector<std::string> known_encoders() {
  Names all;
  for (const auto& [codec, encoders] : families()) all.insert(all.end(), encoders.begin(), encoders.end());
  return all;
}

}  // namespace lcdfx::media
