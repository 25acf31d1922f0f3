#include "settings/look_codecs.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <filesystem>

#include "effect/mask_tile.hpp"
#include "effect/panel.hpp"
#include "settings/plain_codecs.hpp"

namespace lcdfx::settings {
namespace {

Codec<DistanceKeyframe> one_keyframe() {
  const Codec<double> seconds = number(0, kMaxSeconds);
  const Codec<double> metres = number(0, kMaxMetres);
  const auto parse = [=](std::string_view text) -> std::optional<DistanceKeyframe> {
    const std::vector<std::string_view> parts = split(text, ':');
    const std::optional<double> when = seconds.parse(parts.front());
    const std::optional<double> where = metres.parse(parts.back());
    if (parts.size() != 2 || !when || !where) return std::nullopt;
    return DistanceKeyframe{*when, *where};
  };
  const auto print = [=](const DistanceKeyframe& key) {
    return seconds.print(key.seconds) + ':' + metres.print(key.metres);
  };
  return {.parse = parse, .print = print, .separators = ":"};
}

bool times_rise(const std::vector<DistanceKeyframe>& keys) {
  return std::ranges::adjacent_find(keys, std::greater_equal(), &DistanceKeyframe::seconds) == keys.end();
}

Codec<TimeRange> one_time_range() {
  const Codec<double> time = clock_time();
  const auto parse = [=](std::string_view text) -> std::optional<TimeRange> {
    const std::vector<std::string_view> parts = split(text, '-');
    if (parts.size() != 2 || (parts[0].empty() && parts[1].empty())) return std::nullopt;
    const std::optional<double> begin = parts[0].empty() ? 0 : time.parse(parts[0]);
    const std::optional<double> end = parts[1].empty() ? TimeRange().end : time.parse(parts[1]);
    if (!begin || !end || *end <= *begin) return std::nullopt;
    return TimeRange{*begin, *end};
  };
  const auto print = [=](const TimeRange& range) {
    return time.print(range.begin) + '-' + (range.end == TimeRange().end ? "" : time.print(range.end));
  };
  return {.value_name = "FROM-TO", .parse = parse, .print = print, .separators = "-"};
}

constexpr Colour from_hex(unsigned rgb) {
  return {(rgb >> 16) / 255.0, ((rgb >> 8) & 255) / 255.0, (rgb & 255) / 255.0};
}

std::optional<Colour> parse_hex(std::string_view text) {
  if (text.starts_with('#')) text.remove_prefix(1);
  unsigned rgb = 0;
  const char* end = text.data() + text.size();
  if (text.size() != 6 || std::from_chars(text.data(), end, rgb, 16).ptr != end) return std::nullopt;
  return from_hex(rgb);
}

/// Nothing when eight bits do not hold the colour exactly.
std::optional<std::string> print_hex(const Colour& channels) {
  std::string text = "#";
  for (const double channel : channels) text += fmt::format("{:02x}", std::lround(channel * 255));
  return parse_hex(text) == channels ? std::optional(text) : std::nullopt;
}

}  // namespace

Codec<std::vector<DistanceKeyframe>> keyframes() {
  using Keyframes = std::vector<DistanceKeyframe>;
  const Codec<double> metres = number(0, kMaxMetres);
  const Codec<Keyframes> moving =
      list_of(one_keyframe(), ',', "metres such as 0.75, or seconds:metres at rising times such as 0:2,4:0.4",
              times_rise);
  Codec<Keyframes> either = moving.shown_as("METRES|KEYFRAMES");
  either.parse = [=](std::string_view text) {
    const std::optional<double> constant = metres.parse(text);
    return constant ? Keyframes{{0, *constant}} : moving.parse(text);
  };
  either.print = [=](const Keyframes& keys) {
    return keys.size() == 1 && keys[0].seconds == 0 ? metres.print(keys[0].metres) : moving.print(keys);
  };
  return named<Keyframes>({{"none", {}}}, either);
}

Codec<std::vector<TimeRange>> time_ranges() {
  return named<std::vector<TimeRange>>(
      {{"none", {}}}, list_of(one_time_range(), ',', "ranges such as 5-10,1:20- that end after they begin"));
}

Codec<Colour> colour(char separator) {
  const Codec<std::vector<double>> numbers = list_of(amount(), separator, "");
  const auto parse = [=](std::string_view text) {
    const std::optional<std::vector<double>> rgb = numbers.parse(text);
    return rgb && rgb->size() == 3 ? Colour{(*rgb)[0], (*rgb)[1], (*rgb)[2]} : parse_hex(trimmed(text));
  };
  const auto print = [=](const Colour& rgb) {
    return print_hex(rgb).value_or(numbers.print({rgb.begin(), rgb.end()}));
  };
  return {
      .value_name = fmt::format("R{0}G{0}B", separator),
      .expected = fmt::format("a colour such as #99ff99 or 0.6{0}1{0}0.6, with numbers up to 1", separator),
      .parse = parse,
      .print = print,
      .separators = numbers.separators};
}

Codec<std::vector<Colour>> palette() {
  using Colours = std::vector<Colour>;
  const auto fits = [](const Colours& ramp) {
    return ramp.size() >= 2 && ramp.size() <= effect::kMaxPaletteColours;
  };
  const std::string expected =
      fmt::format("2 to {} colours from dark to light such as #102010,#d0e0a0", effect::kMaxPaletteColours);
  return named<Colours>(
      {{"none", {}},
       {"green", {from_hex(0x14281c), from_hex(0x3d6638), from_hex(0x88a848), from_hex(0xd2e48c)}},
       {"grey", {from_hex(0x1a1d1e), from_hex(0x555c5a), from_hex(0x9aa29a), from_hex(0xdde2d6)}},
       {"amber", {from_hex(0x1c0d02), from_hex(0x7a3a06), from_hex(0xdc8614), from_hex(0xffd678)}}},
      list_of<Colour>(colour('/'), ',', expected, fits).shown_as("COLOURS"));
}

Codec<FadeCurve> fade_curve() {
  const Codec<double> exponent = number(0.1, 10);
  const auto parse = [=](std::string_view text) -> std::optional<FadeCurve> {
    const std::vector<std::string_view> parts = split(text, ',');
    const bool smooth = parts.size() == 2 && parts[0] == "smooth";
    const std::optional<double> power = exponent.parse(smooth ? parts[1] : text);
    return power ? std::optional(FadeCurve{smooth, *power}) : std::nullopt;
  };
  const auto print = [=](const FadeCurve& curve) {
    return (curve.smooth ? "smooth," : "") + exponent.print(curve.exponent);
  };
  return named<FadeCurve>({{"linear", {}}, {"smooth", {.smooth = true}}},
                          {"EXPONENT", "an exponent from 0.1 to 10", parse, print, {}, ","});
}

Codec<std::string> mask_name() {
  Names<std::string> built_in;
  for (const std::string& name : effect::built_in_mask_names()) built_in.emplace_back(name, name);
  Codec<std::string> file = any_text("FILE");
  file.expected = "a picture file that exists";
  file.parse = [as_text = file.parse](std::string_view text) {
    std::error_code missing;
    return std::filesystem::is_regular_file(text, missing) ? as_text(text) : std::nullopt;
  };
  return named(built_in, file).shown_as("NAME|FILE");
}

}  // namespace lcdfx::settings
