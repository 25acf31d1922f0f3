#include <algorithm>
#include <csignal>

#include "arguments.hpp"
#include "console.hpp"
#include "help.hpp"
#include "interruption.hpp"
#include "lcdfx/system.hpp"

namespace lcdfx::cli {
namespace {

int dispatch(std::span<const char* const> arguments) {
  const auto named = std::find_if(commands().begin() + 1, commands().end(), [&](const Command& command) {
    return arguments.size() > 1 && command.name == arguments[1];
  });
  const Command& command = named == commands().end() ? commands().front() : *named;
  const Invocation invocation = parse_arguments(command, arguments.subspan(command.name.empty() ? 0 : 1));

  if (invocation.has("help") || invocation.has("version")) {
    console::print_result(invocation.has("help") ? help_text(command) : "lcdfx " + version() + '\n');
    return 0;
  }
  if (invocation.has("verbose")) {
    console::set_verbosity(console::Verbosity::kVerbose);
    set_ffmpeg_log_handler([](const std::string& line) { console::detail("FFmpeg: " + line); });
  } else if (invocation.has("quiet")) {
    console::set_verbosity(console::Verbosity::kQuiet);
  }
  return command.run(invocation);
}

int report_failure(const Error& error) {
  if (error.kind() == Error::Kind::kOutputClosed) {
    console::show_status("");
    return Interruption::exit_status();
  }
  console::fail(error.what());
  if (Interruption::exit_status() != 0) return Interruption::exit_status();
  return error.kind() == Error::Kind::kUsage ? kExitUsage : kExitFailed;
}

}  // namespace
}  // namespace lcdfx::cli

int main(int count, char** arguments) {
  // A closed pipe and a file size limit then arrive as errors, which clean up after themselves.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return lcdfx::cli::dispatch({arguments, static_cast<std::size_t>(count)});
  } catch (const lcdfx::Error& error) {
    return lcdfx::cli::report_failure(error);
  } catch (const std::bad_alloc&) {
    return lcdfx::cli::report_failure(lcdfx::Error("out of memory"));
  } catch (const std::exception& error) {
    return lcdfx::cli::report_failure(lcdfx::Error(error.what()));
  }
}
