#include "shards/stream_description.hpp"

#include <algorithm>
#include <span>
#include <sstream>

#include "shards/hex.hpp"

namespace lcdfx::shards {
namespace {

/// Calls `visit(name, numbers...)` for each entry that is made of numbers, to write them or to read them.
/// The enumerations among them have the same values in every FFmpeg release.
void visit_numbers(auto& parameters, auto& format, const auto& visit) {
  visit("size", parameters.width, parameters.height);
  visit("codec tag", parameters.codec_tag);
  visit("profile and level", parameters.profile, parameters.level);
  visit("bit rate", parameters.bit_rate);
  visit("sample bits", parameters.bits_per_coded_sample, parameters.bits_per_raw_sample);
  visit("colour", parameters.color_primaries, parameters.color_trc, parameters.color_space,
        parameters.color_range, parameters.chroma_location);
  visit("field order", parameters.field_order);
  visit("reordered frames", parameters.video_delay);
  visit("pixel aspect", format.pixel_aspect.num, format.pixel_aspect.den);
  visit("time base", format.time_base.num, format.time_base.den);
  visit("frame rate", format.frame_rate.num, format.frame_rate.den);
  if (auto& light = format.light_level) visit("light level", light->MaxCLL, light->MaxFALL);
  if (auto& display = format.mastering) {
    const auto visit_pair = [&](const char* name, auto& first, auto& second) {
      visit(name, first.num, first.den, second.num, second.den);
    };
    visit("mastering", display->has_primaries, display->has_luminance);
    visit_pair("mastering red", display->display_primaries[0][0], display->display_primaries[0][1]);
    visit_pair("mastering green", display->display_primaries[1][0], display->display_primaries[1][1]);
    visit_pair("mastering blue", display->display_primaries[2][0], display->display_primaries[2][1]);
    visit_pair("mastering white", display->white_point[0], display->white_point[1]);
    visit_pair("mastering luminance", display->min_luminance, display->max_luminance);
  }
}

std::string entry_of(const Dictionary& description, const std::string& name) {
  const auto found = description.find(name);
  return found == description.end() ? "" : found->second;
}

template <class Number>
void read_number(std::istream& text, Number& number) {
  std::int64_t value = 0;
  text >> value;
  number = static_cast<Number>(value);
}

}  // namespace

Dictionary describe_stream(const AVCodecParameters& parameters, const media::VideoFormat& format) {
  Dictionary description{
      {"codec", avcodec_get_name(parameters.codec_id)},
      {"pixel format", av_get_pix_fmt_name(format.pixel_format)},
      {"stream header", to_hex(std::span(parameters.extradata, parameters.extradata_size))},
      {"colour profile", to_hex(format.icc_profile)}};
  visit_numbers(parameters, format, [&](const char* name, const auto&... numbers) {
    std::string& text = description[name];
    ((text += std::to_string(static_cast<std::int64_t>(numbers)) + ' '), ...);
    text.pop_back();
  });
  return description;
}

EncodedStream stream_described_by(const Dictionary& description) {
  EncodedStream stream;
  AVCodecParameters& parameters = *stream.parameters;
  media::VideoFormat& format = stream.format;
  if (description.contains("light level")) format.light_level = AVContentLightMetadata{};
  if (description.contains("mastering")) format.mastering = AVMasteringDisplayMetadata{};
  visit_numbers(parameters, format, [&](const char* name, auto&... numbers) {
    std::istringstream text(entry_of(description, name));
    (read_number(text, numbers), ...);
  });

  const std::string codec_name = entry_of(description, "codec");
  const AVCodecDescriptor* codec = avcodec_descriptor_get_by_name(codec_name.c_str());
  if (codec == nullptr) throw Error("this FFmpeg does not know the codec " + codec_name);
  parameters.codec_type = AVMEDIA_TYPE_VIDEO;
  parameters.codec_id = codec->id;
  parameters.format = format.pixel_format = av_get_pix_fmt(entry_of(description, "pixel format").c_str());
  parameters.sample_aspect_ratio = format.pixel_aspect;
  if (const std::string header = from_hex(entry_of(description, "stream header")); !header.empty()) {
    media::set_extradata(parameters, {reinterpret_cast<const std::uint8_t*>(header.data()), header.size()});
  }

  const std::string profile = from_hex(entry_of(description, "colour profile"));
  format.icc_profile.assign(profile.begin(), profile.end());
  format.size = {parameters.width, parameters.height};
  format.matrix = parameters.color_space;
  format.range = parameters.color_range;
  format.primaries = parameters.color_primaries;
  format.transfer = parameters.color_trc;
  return stream;
}

std::string stream_difference(const Dictionary& found, const Dictionary& planned) {
  constexpr std::size_t kLongestQuote = 24;
  for (const auto& [name, value] : planned) {
    const std::string other = entry_of(found, name);
    if (other == value) continue;
    if (std::max(other.size(), value.size()) > kLongestQuote) return "another " + name;
    return fmt::format("{} {}, not {}", name, other, value);
  }
  return "";
}

}  // namespace lcdfx::shards
