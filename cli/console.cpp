#include "console.hpp"

#include <spdlog/logger.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>

#include "lcdfx/error.hpp"

namespace lcdfx::cli::console {
namespace {

constexpr std::string_view kWipeLine = "\r\x1b[K";

std::atomic<bool> status_showing = false;

/// Never destroyed, because the thread that waits for signals outlives main.
spdlog::logger& logger() {
  static spdlog::logger* const kLogger = [] {
    auto* made = new spdlog::logger("lcdfx", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made->set_formatter(
        std::make_unique<spdlog::pattern_formatter>("%v", spdlog::pattern_time_type::utc, ""));
    // With standard error gone there is nowhere to say so, and the job should go on.
    made->set_error_handler([](const std::string&) {});
    return made;
  }();
  return *kLogger;
}

/// File names and tags may hold line breaks and terminal escapes.
std::string one_line(std::string_view message) {
  std::string line;
  for (const char letter : message.substr(0, message.find_last_not_of("\r\n") + 1)) {
    const auto code = static_cast<unsigned char>(letter);
    line += code < ' ' || code == 0x7f ? fmt::format("\\x{:02x}", code) : std::string(1, letter);
  }
  return line;
}

void say(spdlog::level::level_enum level, std::string_view prefix, std::string_view message) {
  if (!logger().should_log(level)) return;
  logger().log(level, "{}{}{}\n", status_showing.exchange(false) ? kWipeLine : "", prefix, one_line(message));
}

}  // namespace

void set_verbosity(Verbosity verbosity) {
  switch (verbosity) {
    case Verbosity::kQuiet: logger().set_level(spdlog::level::warn); break;
    case Verbosity::kNormal: logger().set_level(spdlog::level::info); break;
    case Verbosity::kVerbose: logger().set_level(spdlog::level::debug); break;
  }
}

void detail(std::string_view message) { say(spdlog::level::debug, "", message); }
void note(std::string_view message) { say(spdlog::level::info, "", message); }
void warn(std::string_view message) { say(spdlog::level::warn, "lcdfx: warning: ", message); }
void fail(std::string_view message) { say(spdlog::level::err, "lcdfx: ", message); }

int terminal_columns() {
  constexpr int kUsualColumns = 80;
  const char* terminal = std::getenv("TERM");
  winsize size{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) return 0;
  if (terminal != nullptr && std::string_view(terminal) == "dumb") return 0;
  return size.ws_col == 0 ? kUsualColumns : size.ws_col;
}

void show_status(const std::string& line) {
  if (!logger().should_log(spdlog::level::info)) return;
  if (status_showing.exchange(!line.empty()) || !line.empty()) logger().info("{}{}", kWipeLine, line);
}

void print_result(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return;
  const int cause = errno;
  throw Error("standard output: " + std::generic_category().message(cause),
              cause == EPIPE ? Error::Kind::kOutputClosed : Error::Kind::kFailed);
}

}  // namespace lcdfx::cli::console
