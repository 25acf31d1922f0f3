#pragma once

#include <type_traits>

#include "lcdfx/options.hpp"
#include "settings/codec.hpp"

namespace lcdfx::settings {

using Table = std::vector<Option>;

void add_look_options(Table& table);
void add_job_options(Table& table);

/// "expected ..., not 'text'", with the nearest of `words`.
Error bad_value(std::string_view text, const std::string& expected, const std::vector<std::string>& words);

/// Adds one group's rows to the table. They set fields of the part of a Job that the members kPath lead to.
template <auto... kPath>
class Section {
 public:
  static auto& part_of(auto& job) { return (job.*....*kPath); }
  using Part = std::remove_reference_t<decltype((std::declval<Job&>().*....*kPath))>;

  Section(Table& table, std::string group) : table_(table), group_(std::move(group)) {}

  /// The rows that follow change nothing without this. Null ends that.
  void need(const Prerequisite* prerequisite) { prerequisite_ = prerequisite; }

  /// A row that is one field. The reference lasts until the next row is added.
  template <class Value>
  Option& add(const char* name, Value Part::*field, const Codec<Value>& codec, const char* help) {
    return add<Value>(
        name, codec, help, [field](const Part& part) { return part.*field; },
        [field](Part& part, const Value& value) { part.*field = value; });
  }

  /// A row that touches several fields.
  template <class Value>
  Option& add(const char* name, const Codec<Value>& codec, const char* help,
              std::function<Value(const Part&)> read, std::function<void(Part&, const Value&)> write) {
    const auto set = [codec, write = std::move(write)](Job& job, std::string_view text) {
      const std::optional<Value> value = codec.parse(text);
      if (!value) throw bad_value(text, codec.expected, codec.words);
      write(part_of(job), *value);
    };
    const auto get = [print = codec.print, read = std::move(read)](const Job& job) {
      return print(read(part_of(job)));
    };
    return table_.emplace_back(Option{.name = name,
                                      .group = group_,
                                      .value_name = codec.value_name,
                                      .help = help,
                                      .words = codec.words,
                                      .separators = codec.separators,
                                      .prerequisite = prerequisite_,
                                      .in_preset = (std::is_same_v<decltype(kPath), Look Job::*> || ...),
                                      .set = set,
                                      .get = get});
  }

 private:
  Table& table_;
  std::string group_;
  const Prerequisite* prerequisite_ = nullptr;
};

}  // namespace lcdfx::settings
