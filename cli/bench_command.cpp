#include <fmt/core.h>

#include <sstream>

#include "arguments.hpp"
#include "console.hpp"
#include "interruption.hpp"
#include "lcdfx/bench.hpp"
#include "lcdfx/system.hpp"
#include "lcdfx/text_file.hpp"
#include "report_json.hpp"
#include "reporting.hpp"
#include "side_file.hpp"

namespace lcdfx::cli {
namespace {

/// Reads a value as the option `like` would, but with `flag` named in an error.
Job parsed_like(const char* like, const std::string& flag, const std::string& value) {
  Job job;
  try {
    find_option(like)->set(job, value);
  } catch (const Error& error) {
    throw Error::usage(fmt::format("--{}: {}", flag, error.what()));
  }
  return job;
}

std::vector<Size> sizes_from(const std::string& list) {
  std::vector<Size> sizes;
  std::istringstream items(list);
  for (std::string item; std::getline(items, item, ',');)
    sizes.push_back(parsed_like("pixels", "sizes", item).look.pixels.value());
  return sizes;
}

BenchSettings bench_settings(const Invocation& invocation) {
  BenchSettings settings{.job = job_from(invocation), .kernels_only = invocation.has("kernels-only")};
  if (invocation.operands.size() > 1)
    throw Error::usage("bench: takes one file at most, and writes no video");
  if (!invocation.operands.empty()) settings.job.input.path = invocation.operands.front();
  if (invocation.has("sizes")) {
    if (!settings.job.input.path.empty())
      throw Error::usage("--sizes: is for made-up frames; a file has its own");
    settings.sizes = sizes_from(invocation.value("sizes"));
  }
  if (invocation.has("stage-seconds")) {
    settings.stage_seconds =
        parsed_like("duration", "stage-seconds", invocation.value("stage-seconds")).input.duration.value();
  }
  if (!settings.job.output.path.empty()) console::warn("--output has no effect: bench writes no video");
  settings.soak_seconds = std::exchange(settings.job.input.duration, std::nullopt);
  return settings;
}

std::string bench_text(const BenchResult& result) {
  std::string text = fmt::format("{}x{} on {}\n", result.size.width, result.size.height, result.backend);
  const auto row = [&](std::string_view name, double fps, const std::string& remark) {
    text += fmt::format("  {:<16}{:>10.1f} fps {:>10.4f} ms{}\n", name, fps, 1000 / fps,
                        remark.empty() ? "" : "   " + remark);
  };
  row("plain copy", 1000 / result.copy_ms, "");
  row("kernels", 1000 / result.kernels_ms,
      fmt::format("{:.2f}x the copy", result.kernels_ms / result.copy_ms));
  if (!result.stages) return text;
  const StageRates& stages = *result.stages;
  const Report& job = stages.whole_job;
  if (stages.with_transfers_fps) row("with transfers", *stages.with_transfers_fps, "one job");
  row("decoding", stages.decode_fps, job.setup.decoder);
  row("encoding", stages.encode_fps, job.setup.encoder);
  row("whole job", static_cast<double>(job.frames) / job.elapsed_seconds,
      fmt::format("{} frames, {} job{}", job.frames, job.setup.jobs, job.setup.jobs == 1 ? "" : "s"));
  return text + fmt::format(
                    "  frame time      median {:.2f} ms, 99% within {:.2f} ms, longest {:.2f} ms\n"
                    "  peak memory     {} on the host{}\n  bottleneck      {}\n",
                    job.frame_time.median_ms, job.frame_time.p99_ms, job.frame_time.max_ms,
                    format_bytes(job.peak_host_bytes),
                    job.peak_gpu_bytes > 0 ? ", " + format_bytes(job.peak_gpu_bytes) + " on the GPU" : "",
                    stages.bottleneck);
}

nlohmann::ordered_json bench_json(const BenchResult& result) {
  nlohmann::ordered_json json{{"width", result.size.width},
                              {"height", result.size.height},
                              {"backend", result.backend},
                              {"kernels_ms", result.kernels_ms},
                              {"copy_ms", result.copy_ms}};
  if (!result.stages) return json;
  const StageRates& stages = *result.stages;
  if (stages.with_transfers_fps) json["with_transfers_fps"] = *stages.with_transfers_fps;
  json["decode_fps"] = stages.decode_fps;
  json["encode_fps"] = stages.encode_fps;
  json["bottleneck"] = stages.bottleneck;
  json["whole_job"] = to_json(stages.whole_job);
  return json;
}

}  // namespace

int run_bench(const Invocation& invocation) {
  const BenchSettings settings = bench_settings(invocation);
  const bool replace = settings.job.output.overwrite || holds_only_a_report(invocation.value("stats-json"));
  const std::string stats_path =
      invocation.has("stats-json") ? checked_side_file(invocation, "stats-json", settings.job, replace) : "";
  nlohmann::ordered_json json{{"lcdfx", version()}, {"results", nlohmann::ordered_json::array()}};
  const auto show = [&](const BenchResult& result) {
    console::show_status("");
    console::print_result(fmt::format("{}{}", json["results"].empty() ? "" : "\n", bench_text(result)));
    json["results"].push_back(bench_json(result));
  };
  bench(settings, show, console_observer(), Interruption::watch().control());
  if (!stats_path.empty()) write_text_file(stats_path, to_text(json), replace);
  return Interruption::exit_status();
}

}  // namespace lcdfx::cli
