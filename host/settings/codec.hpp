#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// Values as text, and ways to build the text of one kind of value from that of another.
namespace lcdfx::settings {

template <class Value>
struct Codec {
  /// What help shows, such as "0..1". Empty for a switch.
  std::string value_name;
  /// Completes the sentence "expected ...".
  std::string expected;
  /// Nothing for text that is malformed or out of range.
  std::function<std::optional<Value>(std::string_view)> parse;
  /// Loses nothing, so a value is valid exactly when its text parses.
  std::function<std::string(const Value&)> print;
  std::vector<std::string> words;
  std::string separators;

  [[nodiscard]] Codec shown_as(std::string_view name) const {
    Codec renamed = *this;
    renamed.value_name = name;
    return renamed;
  }
};

std::string_view trimmed(std::string_view text);

/// Of ASCII letters only, whatever the locale.
std::string lower_case(std::string_view text);

/// The parts come trimmed. There is always at least one.
std::vector<std::string_view> split(std::string_view text, char separator);

/// "a", "a or b", "a, b or c".
std::string alternatives(const std::vector<std::string>& words);

template <class Value>
using Names = std::vector<std::pair<std::string, Value>>;

/// Words, in any case, for some values. Any other value is left to `rest`.
template <class Value>
Codec<Value> named(const Names<Value>& names, const Codec<Value>& rest = {}) {
  Codec<Value> codec{.separators = rest.separators};
  for (const auto& name : names) {
    codec.words.push_back(name.first);
    codec.value_name += name.first + '|';
  }
  std::vector<std::string> choices = codec.words;
  if (rest.parse) {
    choices.push_back(rest.expected);
    codec.value_name += rest.value_name;
  } else {
    codec.value_name.pop_back();
  }
  codec.expected = alternatives(choices);
  codec.parse = [names, parse = rest.parse](std::string_view text) -> std::optional<Value> {
    const std::string word = lower_case(trimmed(text));
    for (const auto& name : names) {
      if (name.first == word) return std::optional<Value>(std::in_place, name.second);
    }
    return parse ? parse(text) : std::nullopt;
  };
  codec.print = [names, print = rest.print](const Value& value) {
    for (const auto& name : names) {
      if (name.second == value) return name.first;
    }
    return print ? print(value) : "?";
  };
  return codec;
}

/// `word` stands for no value.
template <class Value>
Codec<std::optional<Value>> or_unset(const std::string& word, const Codec<Value>& inner) {
  using Maybe = std::optional<Value>;
  const auto parse = [parse_inner = inner.parse](std::string_view text) {
    const Maybe value = parse_inner(text);
    return value ? std::optional<Maybe>(std::in_place, value) : std::nullopt;
  };
  const auto print = [print_inner = inner.print](const Maybe& value) {
    return value ? print_inner(*value) : "";
  };
  Codec<Maybe> codec =
      named<Maybe>({{word, Maybe()}}, {inner.value_name, inner.expected, parse, print, {}, inner.separators});
  codec.words.insert(codec.words.end(), inner.words.begin(), inner.words.end());
  return codec;
}

/// Items between separators. The whole list must also satisfy `accept`.
template <class Item>
Codec<std::vector<Item>> list_of(const Codec<Item>& item, char separator, const std::string& expected,
                                 bool (*accept)(const std::vector<Item>&) = nullptr) {
  const auto parse = [=](std::string_view text) -> std::optional<std::vector<Item>> {
    std::vector<Item> items;
    for (const std::string_view part : split(text, separator)) {
      const std::optional<Item> parsed = item.parse(part);
      if (!parsed) return std::nullopt;
      items.push_back(*parsed);
    }
    if (accept != nullptr && !accept(items)) return std::nullopt;
    return items;
  };
  const auto print = [=](const std::vector<Item>& items) {
    std::string text;
    for (const Item& each : items) text += item.print(each) + separator;
    return text.substr(0, text.size() - 1);
  };
  return {item.value_name + separator + "...", expected, parse, print, {}, separator + item.separators};
}

}  // namespace lcdfx::settings
