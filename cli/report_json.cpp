#include "report_json.hpp"

#include <filesystem>
#include <fstream>

#include "lcdfx/system.hpp"

namespace lcdfx::cli {

namespace {

nlohmann::ordered_json percentiles_json(const Percentiles& times) {
  return {{"median", times.median_ms}, {"p99", times.p99_ms}, {"max", times.max_ms}};
}

}  // namespace

nlohmann::ordered_json to_json(const Report& report) {
  const Setup& setup = report.setup;
  const StageSeconds& stages = report.stages;
  const double seconds = report.elapsed_seconds;
  return {{"lcdfx", version()},
          {"width", setup.size.width},
          {"height", setup.size.height},
          {"input_fps", setup.frames_per_second},
          {"decoder", setup.decoder},
          {"backend", setup.backend},
          {"encoder", setup.encoder},
          {"depth", setup.depth},
          {"jobs", setup.jobs},
          {"output", report.output},
          {"output_bytes", report.output_bytes},
          {"cancelled", report.cancelled},
          {"frames", report.frames},
          {"elapsed_seconds", seconds},
          {"fps", seconds > 0 ? static_cast<double>(report.frames) / seconds : 0},
          {"stage_seconds",
           {{"decode", stages.decode},
            {"depth", stages.depth},
            {"render", stages.render},
            {"encode", stages.encode},
            {"write", stages.write}}},
          {"bottleneck", report.bottleneck},
          {"frame_time_ms", percentiles_json(report.frame_time)},
          {"dropped_frames", report.live ? report.live->dropped : 0},
          {"delay_ms", report.live ? percentiles_json(report.live->delay) : nullptr},
          {"peak_host_bytes", report.peak_host_bytes},
          {"peak_gpu_bytes", report.peak_gpu_bytes}};
}

std::string to_text(const nlohmann::ordered_json& json) {
  return json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

bool holds_only_a_report(const std::string& path) {
  constexpr std::string_view kOpening = "{\n  \"lcdfx\":";
  std::error_code missing;
  if (!std::filesystem::is_regular_file(path, missing)) return false;
  std::string start(kOpening.size(), '\0');
  std::ifstream(path).read(start.data(), std::ssize(start));
  return start == kOpening || std::filesystem::is_empty(path, missing);
}

}  // namespace lcdfx::cli
