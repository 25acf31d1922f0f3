#include "media/encoder_tuning.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lcdfx::media {
namespace {

/// Lossless takes the value for high, where an encoder has nothing better.
template <class Value>
Value by_quality(const EncodingAim& aim, Value draft, Value normal, Value high) {
  if (aim.quality == Quality::kDraft) return draft;
  return aim.quality == Quality::kNormal ? normal : high;
}

bool is_lossless(const EncodingAim& aim) { return aim.quality == Quality::kLossless; }

Dictionary tune_x264(const EncodingAim& aim) {
  Dictionary options;
  if (is_lossless(aim)) {
    options = {{"preset", "ultrafast"}, {"qp", "0"}};
  } else if (aim.quality == Quality::kDraft) {
    options = {{"preset", "ultrafast"}, {"crf", "28"}};
  } else if (aim.quality == Quality::kNormal && (aim.masked || aim.low_delay)) {
    // The mask's hard edges suit 4x4 blocks: the larger ones are slower here, and worse at the same size.
    options = {{"preset", "ultrafast"},
               {"crf", "25"},
               {"x264-params", aim.low_delay ? "cabac=1" : "cabac=1:bframes=3"}};
  } else {
    options = {{"preset", by_quality(aim, "", "veryfast", "fast")}, {"crf", by_quality(aim, "", "23", "18")}};
  }
  if (aim.low_delay) options["tune"] = "zerolatency";
  return options;
}

Dictionary tune_x265(const EncodingAim& aim) {
  Dictionary options{{"preset", by_quality(aim, "ultrafast", "superfast", "fast")},
                     {"crf", by_quality(aim, "28", "23", "18")}};
  if (is_lossless(aim)) options = {{"preset", "ultrafast"}, {"x265-params", "lossless=1"}};
  if (aim.low_delay) options["tune"] = "zerolatency";
  return options;
}

Dictionary tune_nvenc(const EncodingAim& aim) {
  // With b=0, cq alone decides the size.
  Dictionary options{{"preset", by_quality(aim, "p1", "p4", "p6")},
                     {"rc", "vbr"},
                     {"cq", by_quality(aim, "30", "25", "20")},
                     {"b", "0"}};
  if (aim.low_delay) options.insert({{"tune", "ull"}, {"delay", "0"}, {"bf", "0"}, {"zerolatency", "1"}});
  if (is_lossless(aim)) options = {{"preset", "p4"}, {"tune", "lossless"}};
  return options;
}

Dictionary tune_vp9(const EncodingAim& aim) {
  Dictionary options{{"deadline", by_quality(aim, "realtime", "realtime", "good")},
                     {"cpu-used", by_quality(aim, "8", "6", "4")},
                     {"crf", by_quality(aim, "42", "34", "24")},
                     {"b", "0"},
                     {"row-mt", "1"}};
  if (is_lossless(aim))
    options = {{"deadline", "realtime"}, {"cpu-used", "6"}, {"lossless", "1"}, {"row-mt", "1"}};
  if (aim.low_delay) options.emplace("lag-in-frames", "0");
  return options;
}

Dictionary tune_aom(const EncodingAim& aim) {
  Dictionary options{{"usage", "realtime"},
                     {"cpu-used", by_quality(aim, "8", "8", "6")},
                     {"crf", by_quality(aim, "42", "32", "22")},
                     {"b", "0"},
                     {"row-mt", "1"},
                     {"lag-in-frames", "0"}};
  if (is_lossless(aim)) options["aom-params"] = "lossless=1";
  return options;
}

/// For the encoders of the MPEG-1 family and JPEG, whose default is 200 kb/s.
Dictionary fixed_quantiser(int quantiser) {
  return {{"flags", "+qscale"}, {"global_quality", std::to_string(quantiser * FF_QP2LAMBDA)}, {"qmin", "1"}};
}

/// Held to a profile's bit rate, the encoder searches ten times as long and still smears small subpixels.
Dictionary tune_prores(const EncoderSpec& spec, const EncodingAim& aim) {
  Dictionary options = fixed_quantiser(by_quality(aim, 9, 6, 4));
  const bool full_chroma = av_pix_fmt_desc_get(spec.format.pixel_format)->log2_chroma_w == 0;
  options["profile"] = full_chroma ? "4" : by_quality(aim, "1", "2", "3");
  return options;
}

Dictionary tune_ffv1(Size size) {
  const auto [shorter, longer] = std::minmax(size.width, size.height);
  Dictionary options{{"level", shorter < 16 ? "1" : "3"}, {"g", "1"}};
  // Its threads each take a slice, and by itself it makes the fewest that fit. Odd or huge sizes may not
  // fit 24.
  if (shorter >= 480 && longer <= 4096 && shorter % 2 == 0 && longer % 2 == 0) options["slices"] = "24";
  return options;
}

void prepend(Dictionary& options, const std::string& key, const std::string& parameters) {
  std::string& value = options[key];
  value = value.empty() ? parameters : parameters + ":" + value;
}

std::string x265_hdr_parameters(const VideoFormat& format) {
  std::string parameters;
  if (format.mastering && format.mastering->has_primaries != 0 && format.mastering->has_luminance != 0) {
    const AVMasteringDisplayMetadata& display = *format.mastering;
    const auto pair = [](AVRational first, AVRational second, double unit) {
      return fmt::format("({:.0f},{:.0f})", av_q2d(first) * unit, av_q2d(second) * unit);
    };
    const auto primary = [&](int i) {
      return pair(display.display_primaries[i][0], display.display_primaries[i][1], 50000);
    };
    parameters += fmt::format(":master-display=G{}B{}R{}WP{}L{}", primary(1), primary(2), primary(0),
                              pair(display.white_point[0], display.white_point[1], 50000),
                              pair(display.max_luminance, display.min_luminance, 10000));
  }
  if (format.light_level)
    parameters += fmt::format(":max-cll={},{}", format.light_level->MaxCLL, format.light_level->MaxFALL);
  return parameters;
}

}  // namespace

Dictionary with_essentials(const EncoderSpec& spec) {
  Dictionary options = spec.options;
  const std::string_view name = spec.codec->name;
  // Without force-cfr, x264 states the clock's rate as the frame rate. Each frame keeps its time either way.
  if (name.starts_with("libx264")) prepend(options, "x264-params", "stitchable=1:force-cfr=1");
  if (name == "libx265") {
    prepend(options, "x265-params",
            fmt::format("log-level=none:info=0:pools={}{}", spec.threads, x265_hdr_parameters(spec.format)));
  }
  if (name == "libsvtav1") setenv("SVT_LOG", "0", 0);  // Its only switch.
  return options;
}

Dictionary tuned_options(const EncoderSpec& spec, const EncodingAim& aim) {
  const std::string_view name = spec.codec->name;
  if (name.starts_with("libx264")) return tune_x264(aim);
  if (name == "libx265") return tune_x265(aim);
  if (name.ends_with("_nvenc")) return tune_nvenc(aim);
  if (name == "libvpx-vp9") return tune_vp9(aim);
  if (name == "libvpx") {
    return {{"deadline", "realtime"},
            {"crf", by_quality(aim, "30", "16", "8")},
            {"b", "100M"},
            {"auto-alt-ref", "0"}};
  }
  if (name == "libaom-av1") return tune_aom(aim);
  if (name == "libsvtav1")
    return {{"preset", by_quality(aim, "12", "10", "7")}, {"crf", by_quality(aim, "42", "33", "24")}};
  if (name == "ffv1") return tune_ffv1(spec.format.size);
  if (name == "png") return {{"compression_level", by_quality(aim, "1", "2", "6")}, {"pred", "up"}};
  if (name == "libwebp") return {{"lossless", "1"}};
  switch (spec.codec->id) {
    case AV_CODEC_ID_PRORES: return tune_prores(spec, aim);
    case AV_CODEC_ID_MJPEG: return fixed_quantiser(by_quality(aim, 5, 2, 1));
    case AV_CODEC_ID_MPEG1VIDEO:
    case AV_CODEC_ID_MPEG2VIDEO:
    case AV_CODEC_ID_MPEG4:
    case AV_CODEC_ID_MSMPEG4V3:
    case AV_CODEC_ID_WMV2: return fixed_quantiser(by_quality(aim, 8, 4, 2));
    case AV_CODEC_ID_THEORA: return fixed_quantiser(by_quality(aim, 6, 8, 10));
    default: return {};
  }
}

}  // namespace lcdfx::media
