#include <fmt/core.h>

#include "commands.hpp"
#include "console.hpp"
#include "lcdfx/system.hpp"
#include "reporting.hpp"

namespace lcdfx::cli {
namespace {

std::string list_codecs(std::string_view title, const std::vector<CodecInfo>& codecs) {
  if (codecs.empty()) return "";
  std::string text = fmt::format("\n{}:\n", title);
  for (const CodecInfo& codec : codecs) {
    text +=
        fmt::format("  {:<14} {}\n", codec.name, codec.problem.empty() ? "works" : "no: " + codec.problem);
  }
  return text;
}

}  // namespace

int run_info(const Invocation& invocation) {
  if (!invocation.operands.empty()) {
    throw Error::usage("info: takes no file; for an input named info, write ./info");
  }
  const SystemInfo system = inspect_system();
  std::string text =
      fmt::format("lcdfx {}, FFmpeg {}\nCPU: {} core{}, {}\n", version(), system.ffmpeg_version, system.cores,
                  system.cores == 1 ? "" : "s", system.vector_level);
  for (const GpuInfo& gpu : system.gpus) {
    text += fmt::format("GPU {}: {}, compute capability {}, {}\n", gpu.number, gpu.name,
                        gpu.compute_capability, format_bytes(gpu.memory_bytes));
  }
  if (system.gpus.empty()) text += fmt::format("GPU: none ({})\n", system.gpu_problem);
  console::print_result(text + list_codecs("Decoding on the GPU", system.gpu_decoders) +
                        list_codecs("Encoders", system.encoders));
  return 0;
}

}  // namespace lcdfx::cli
