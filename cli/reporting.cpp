#include "reporting.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "console.hpp"
#include "interruption.hpp"

namespace lcdfx::cli {
namespace {

std::string format_frames(std::int64_t frames) {
  return fmt::format("{} frame{}", frames, frames == 1 ? "" : "s");
}

std::string format_rate(std::int64_t frames, double seconds) {
  const double rate = seconds > 0 ? static_cast<double>(frames) / seconds : 0;
  return fmt::format("{:.{}f} fps", rate, rate < 10 ? 1 : 0);
}

/// With a space after it. Empty where the figures leave no room.
std::string format_bar(double done, int columns) {
  constexpr int kRoomForFigures = 52;
  constexpr int kWidestBar = 40;
  const int width = std::min(columns - kRoomForFigures, kWidestBar);
  if (width <= 0) return "";
  return fmt::format("[{:-<{}}] ", std::string(static_cast<std::size_t>(done * width), '#'), width);
}

void print_download(const Download& download) {
  const std::string total = format_bytes(download.total_bytes);
  if (download.bytes == 0) console::note(fmt::format("Downloading {} ({}), once", download.name, total));
  const int columns = console::terminal_columns();
  if (columns == 0) return;
  const double done = static_cast<double>(download.bytes) / static_cast<double>(download.total_bytes);
  const std::string line =
      fmt::format("{}{} of {}", format_bar(done, columns), format_bytes(download.bytes), total);
  console::show_status(line.substr(0, columns - 1));
}

void print_setup(const Setup& setup) {
  std::string line = fmt::format("{}x{}", setup.size.width, setup.size.height);
  if (setup.frames_per_second > 0) line += fmt::format(" at {:.5g} fps", setup.frames_per_second);
  line += fmt::format(": {} -> {} -> {}", setup.decoder, setup.backend, setup.encoder);
  if (setup.jobs > 1) line += fmt::format(", {} jobs", setup.jobs);
  if (!setup.depth.empty()) line += "; depth: " + setup.depth;
  console::note(line);
}

/// A log gets a line after 5 seconds, and then ever more rarely, down to one in 10 minutes.
class ProgressPrinter {
 public:
  void operator()(const Progress& progress) {
    constexpr double kLongestGapSeconds = 600;
    if (const int columns = console::terminal_columns(); columns > 0) {
      console::show_status(format_progress(progress, columns));
    } else if (progress.elapsed_seconds >= next_line_seconds_) {
      console::note(format_progress(progress, 0));
      next_line_seconds_ = progress.elapsed_seconds + std::min(progress.elapsed_seconds, kLongestGapSeconds);
    }
  }

 private:
  double next_line_seconds_ = 5;
};

void print_stages(const Report& report) {
  const StageSeconds& stages = report.stages;
  console::detail(
      fmt::format("Seconds at work: decode {:.2f}, depth {:.2f}, render {:.2f}, encode {:.2f}, write {:.2f}",
                  stages.decode, stages.depth, stages.render, stages.encode, stages.write));
  console::detail(fmt::format("Frame time: median {:.2f} ms, 99th percentile {:.2f} ms, longest {:.2f} ms",
                              report.frame_time.median_ms, report.frame_time.p99_ms,
                              report.frame_time.max_ms));
  console::detail(
      fmt::format("Peak memory: {}{}", format_bytes(report.peak_host_bytes),
                  report.peak_gpu_bytes > 0 ? ", on the GPU " + format_bytes(report.peak_gpu_bytes) : ""));
}

}  // namespace

std::string format_clock(double seconds) {
  const std::int64_t whole = std::llround(seconds);
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string format_bytes(std::int64_t bytes) {
  const auto count = static_cast<double>(bytes);
  if (count < 1e3) return fmt::format("{} B", bytes);
  if (count < 1e6) return fmt::format("{:.0f} kB", count / 1e3);
  return count < 1e9 ? fmt::format("{:.1f} MB", count / 1e6) : fmt::format("{:.1f} GB", count / 1e9);
}

std::string format_progress(const Progress& progress, int columns) {
  std::string line =
      format_frames(progress.frames) + ", " + format_rate(progress.frames, progress.elapsed_seconds);
  if (const std::optional<LiveProgress>& live = progress.live) {
    line = fmt::format("{}  {:.1f} fps, delay {:.1f} ms, {} dropped", format_clock(progress.elapsed_seconds),
                       live->frames_per_second, live->delay_ms, live->dropped);
  } else if (progress.fraction) {
    const double done = std::clamp(*progress.fraction, 0.0, 1.0);
    line = fmt::format("{:3}%  {}", static_cast<int>(done * 100), line);
    if (const double gained = done - progress.resumed_fraction; gained > 0)
      line += fmt::format(", {} left", format_clock(progress.elapsed_seconds * (1 - done) / gained));
    line = format_bar(done, columns) + line;
  } else {
    line += fmt::format(", {} so far", format_clock(progress.elapsed_seconds));
  }
  return columns > 0 ? line.substr(0, columns - 1) : line;
}

Observer console_observer() {
  return {.on_start = print_setup,
          .on_progress = ProgressPrinter(),
          .on_message =
              [](Severity severity, const std::string& message) {
                (severity == Severity::kWarning ? console::warn : console::note)(message);
              },
          .on_temporary_path = [](const std::string& path) { Interruption::watch().remove_on_exit(path); },
          .on_download = print_download};
}

void print_resumable_summary(const Report& report) {
  if (!report.cancelled) return print_summary(report);
  const std::string kept = report.output.empty() ? "" : "; finished segments are kept in " + report.output;
  console::fail(fmt::format("interrupted{}; run the same command to go on", kept));
}

void print_summary(const Report& report) {
  print_stages(report);
  const std::string frames = format_frames(report.frames);
  const std::string output = report.output == "-" ? "standard output" : report.output;
  // Being stopped is how a live run ends.
  if (report.cancelled && !report.live) {
    console::fail(fmt::format("interrupted after {}; {}", frames,
                              output.empty() ? "nothing was written" : "what was done is in " + output));
    return;
  }
  const double seconds = report.elapsed_seconds;
  std::string line = fmt::format("{} in {}", frames,
                                 seconds < 60 ? fmt::format("{:.2f} s", seconds) : format_clock(seconds));
  if (report.live) {
    line += fmt::format(", {} dropped; delay: median {:.1f} ms, 99% within {:.1f} ms", report.live->dropped,
                        report.live->delay.median_ms, report.live->delay.p99_ms);
  } else if (report.frames > 1) {
    line += ", " + format_rate(report.frames, seconds);
    if (!report.bottleneck.empty()) line += ", limited by " + report.bottleneck;
  }
  const std::string size =
      report.output_bytes > 0 ? fmt::format(" ({})", format_bytes(report.output_bytes)) : "";
  console::note(output.empty() ? "Filtered " + line : fmt::format("Wrote {}{}: {}", output, size, line));
}

}  // namespace lcdfx::cli
