#include "settings/plain_codecs.hpp"

extern "C" {
#include <libavutil/dict.h>
}
#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cmath>

namespace lcdfx::settings {
namespace {

/// The comparisons are written so that NaN fails them.
template <class Number>
std::optional<Number> parse_within(std::string_view text, Number lowest, Number highest) {
  text = trimmed(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number value = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool whole_text = failure == std::errc() && end == text.data() + text.size();
  return whole_text && value >= lowest && value <= highest ? std::optional(value) : std::nullopt;
}

/// The fewest digits that read back the same. An exponent's minus sign would break a time range.
std::string print_decimal(double value) {
  std::array<char, 400> digits{};
  const double without_negative_zero = value + 0.0;
  return {digits.data(),
          std::to_chars(digits.begin(), digits.end(), without_negative_zero, std::chars_format::fixed).ptr};
}

std::optional<double> parse_clock(std::string_view text, double lowest_seconds) {
  const std::vector<std::string_view> parts = split(text, ':');
  if (parts.size() > 3) return std::nullopt;
  double seconds = 0;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::optional<double> part = parse_within(parts[i], 0.0, kMaxSeconds);
    if (!part || std::signbit(*part) || (i > 0 && *part >= 60)) return std::nullopt;
    if (i + 1 < parts.size() && *part != std::floor(*part)) return std::nullopt;
    seconds = seconds * 60 + *part;
  }
  return seconds >= lowest_seconds && seconds <= kMaxSeconds ? std::optional(seconds) : std::nullopt;
}

std::optional<Size> parse_sides(std::string_view text, int longest) {
  const std::vector<std::string_view> parts =
      split(text, text.find('X') == std::string_view::npos ? 'x' : 'X');
  const std::optional<int> width = parse_within(parts.front(), 1, longest);
  const std::optional<int> height = parse_within(parts.back(), 1, longest);
  if (parts.size() > 2 || !width || !height) return std::nullopt;
  return Size{*width, *height};
}

std::optional<Dictionary> parse_dictionary(std::string_view text) {
  AVDictionary* parsed = nullptr;
  const int status = av_dict_parse_string(&parsed, std::string(text).c_str(), "=", ":", AV_DICT_MATCH_CASE);
  Dictionary entries;
  const AVDictionaryEntry* entry = nullptr;
  while ((entry = av_dict_get(parsed, "", entry, AV_DICT_IGNORE_SUFFIX)) != nullptr) {
    entries[entry->key] = entry->value;
  }
  av_dict_free(&parsed);
  return status < 0 ? std::nullopt : std::optional(entries);
}

std::string print_dictionary(const Dictionary& entries) {
  std::string text;
  const auto append = [&](const std::string& token, char end) {
    for (const char letter : token) {
      if (std::string_view("=:\\' \t\r\n").find(letter) != std::string_view::npos) text += '\\';
      text += letter;
    }
    text += end;
  };
  for (const auto& [key, value] : entries) {
    append(key, '=');
    append(value, ':');
  }
  return text.substr(0, text.size() - 1);
}

Codec<bool> switch_that_sets(bool on) {
  Codec<bool> codec = named<bool>({{"true", on}, {"false", !on}}).shown_as("");
  codec.words.clear();
  return codec;
}

}  // namespace

Codec<bool> on_switch() { return switch_that_sets(true); }
Codec<bool> off_switch() { return switch_that_sets(false); }

Codec<std::string> any_text(const std::string& value_name, const std::vector<std::string>& words) {
  const auto parse = [](std::string_view text) {
    return text.find('\0') == std::string_view::npos ? std::optional(std::string(text)) : std::nullopt;
  };
  return {value_name, "text", parse, [](const std::string& text) { return text; }, words};
}

Codec<double> number(double lowest, double highest) {
  return {fmt::format("{}..{}", print_decimal(lowest), print_decimal(highest)),
          fmt::format("a number from {} to {}", print_decimal(lowest), print_decimal(highest)),
          [=](std::string_view text) { return parse_within(text, lowest, highest); }, print_decimal};
}

template <class Integer>
Codec<Integer> whole_number(Integer lowest, Integer highest) {
  return {fmt::format("{}..{}", lowest, highest),
          fmt::format("a whole number from {} to {}", lowest, highest),
          [=](std::string_view text) { return parse_within(text, lowest, highest); },
          [](Integer value) { return std::to_string(value); }};
}

template Codec<int> whole_number(int, int);
template Codec<std::uint32_t> whole_number(std::uint32_t, std::uint32_t);

Codec<double> clock_time(double lowest_seconds) {
  return {"TIME", fmt::format("a time{} such as 12.5, 1:30 or 1:02:30", lowest_seconds > 0 ? " above 0" : ""),
          [=](std::string_view text) { return parse_clock(text, lowest_seconds); }, print_decimal};
}

Codec<Size> two_sides(const std::string& value_name, int longest) {
  const auto print = [](const Size& size) {
    return size.width == size.height ? std::to_string(size.width)
                                     : fmt::format("{}x{}", size.width, size.height);
  };
  return {.value_name = value_name,
          .expected = fmt::format("a size such as 12 or 16x9, with sides from 1 to {}", longest),
          .parse = [=](std::string_view text) { return parse_sides(text, longest); },
          .print = print,
          .separators = "x"};
}

Codec<Dictionary> dictionary() {
  return {"K=V:K=V", "key=value:key=value, with single quotes around a value that holds a colon",
          parse_dictionary, print_dictionary};
}

}  // namespace lcdfx::settings
