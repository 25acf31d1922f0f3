#include "arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cxxopts.hpp>

#include "console.hpp"
#include "lcdfx/system.hpp"

namespace lcdfx::cli {
namespace {

/// cxxopts gives the culprit only between the quotation marks of its message.
std::string culprit_of(const std::exception& error) {
  const std::string message = error.what();
  const std::size_t begin = message.find(cxxopts::LQUOTE) + std::string(cxxopts::LQUOTE).size();
  return message.substr(begin, message.rfind(cxxopts::RQUOTE) - begin);
}

std::string with_dashes(const std::string& name) { return (name.size() == 1 ? "-" : "--") + name; }

Error unknown_option(const Command& command, const std::string& flag) {
  std::vector<std::string> names;
  names.reserve(command.options.size());
  for (const Option& option : command.options) names.push_back(option.name);
  const std::string name = flag.substr(std::min(flag.find_first_not_of('-'), flag.size()));
  const std::string hint = suggest(name, names, "--");
  return Error::usage(fmt::format("{}: no such option{}", flag, hint.empty() ? "; --help lists them" : hint));
}

Error missing_value(const std::string& name) { return Error::usage(with_dashes(name) + ": needs a value"); }

/// A word such as -cell was read as the letters c, e, l and l. The user knows it as a word.
std::string flag_as_typed(const std::string& name, std::span<const char* const> arguments) {
  const auto found = std::ranges::find_if(arguments, [&](std::string_view argument) {
    return argument.starts_with('-') && !argument.starts_with("--") &&
           argument.find(name) != std::string_view::npos;
  });
  return name.size() == 1 && found != arguments.end() ? *found : with_dashes(name);
}

cxxopts::ParseResult split_arguments(const Command& command, std::span<const char* const> arguments) {
  cxxopts::Options parser("lcdfx");
  for (const Option& option : command.options) {
    const auto value = cxxopts::value<std::string>();
    if (option.value_name.empty()) value->implicit_value("true");
    parser.add_options()(option.letter == 0 ? option.name : fmt::format("{},{}", option.letter, option.name),
                         "", value);
  }
  try {
    return parser.parse(static_cast<int>(arguments.size()), arguments.data());
  } catch (const cxxopts::exceptions::no_such_option& error) {
    throw unknown_option(command, flag_as_typed(culprit_of(error), arguments));
  } catch (const cxxopts::exceptions::invalid_option_syntax& error) {
    throw unknown_option(command, culprit_of(error));
  } catch (const cxxopts::exceptions::parsing& error) {
    throw missing_value(culprit_of(error));
  }
}

/// An empty shell variable, or the next option, where the value should be.
bool is_no_value(const std::string& value) {
  return value.empty() || value.starts_with("--") ||
         (value.size() == 2 && value[0] == '-' && value[1] >= 'a' && value[1] <= 'z');
}

void take_flag(Invocation& invocation, const Option& option, const std::string& value) {
  if (!option.value_name.empty()) {
    if (invocation.has(option.name))
      throw Error::usage(fmt::format("--{}: can be given only once", option.name));
    invocation.flags[option.name] = value;
  } else if (value == "true") {
    invocation.flags[option.name] = value;
  } else if (value == "false") {
    invocation.flags.erase(option.name);
  } else {
    throw Error::usage(fmt::format("--{}: expected true or false, not '{}'", option.name, value));
  }
}

}  // namespace

Invocation parse_arguments(const Command& command, std::span<const char* const> arguments) {
  const cxxopts::ParseResult parsed = split_arguments(command, arguments);
  Invocation invocation{.operands = parsed.unmatched()};
  for (const cxxopts::KeyValue& given : parsed.arguments()) {
    const Option& option = *std::ranges::find(command.options, given.key(), &Option::name);
    if (is_no_value(given.value())) throw missing_value(option.name);
    if (option.set) {
      invocation.settings.push_back({option.name, given.value()});
    } else {
      take_flag(invocation, option, given.value());
    }
  }
  return invocation;
}

Job job_from(const Invocation& invocation) {
  Job job;
  if (invocation.has("preset")) job.look = load_preset(invocation.value("preset"));
  set_options(job, invocation.settings);
  return job;
}

void take_paths(Job& job, const std::vector<std::string>& operands) {
  for (const std::string& operand : operands) {
    if (operand.empty()) throw Error::usage("a file name is empty");
    std::string& path = job.input.path.empty() ? job.input.path : job.output.path;
    if (!path.empty()) {
      throw Error::usage(fmt::format("{}: one name too many; lcdfx takes one input and one output",
                                     printable_name(operand)));
    }
    path = operand;
  }
}

void warn_of_idle_options(const Invocation& invocation, const Job& job) {
  for (const Setting& setting : invocation.settings) {
    const Option& option = *find_option(setting.name);
    if (option.prerequisite == nullptr || option.prerequisite->met(job) || option.get(job) == option.get({}))
      continue;
    console::warn(fmt::format("--{} has no effect without {}", option.name, option.prerequisite->flags));
  }
}

}  // namespace lcdfx::cli
