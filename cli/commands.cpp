#include "commands.hpp"

namespace lcdfx::cli {
namespace {

/// Adds the options that every command has.
std::vector<Option> with_common_options(std::vector<Option> all) {
  all.insert(all.end(),
             {{"quiet", 'q', "Running", "", "Print only warnings and errors"},
              {"verbose", 'v', "Running", "", "Also print FFmpeg's log and the time that each stage took"},
              {"version", 0, "Running", "", "Print the version"},
              {"help", 'h', "Running", "", "Print the options"}});
  return all;
}

/// The options that describe a Job, and then a command's `own`.
std::vector<Option> with_job_options(const std::vector<Option>& own) {
  std::vector<Option> all{{"preset", 0, "Look", "NAME|FILE",
                           "Start from a TOML file or a built-in look, which other options override",
                           preset_names()}};
  all.insert(all.end(), options().begin(), options().end());
  all.insert(all.end(), own.begin(), own.end());
  return with_common_options(all);
}

}  // namespace

const std::vector<Command>& commands() {
  static const std::vector<Command> kCommands{
      {"", "INPUT OUTPUT [OPTIONS]", "Filter a video, a picture, a camera or a stream",
       with_job_options({
           {"save-preset", 0, "Look", "FILE",
            "Write the look as a preset; INPUT and OUTPUT may then be left out"},
           {"stats-json", 0, "Running", "FILE", "Write what ran, and how fast, as JSON"},
       }),
       run_filter},
      {"bench", "[FILE] [OPTIONS]", "Time each stage and the whole job; with --duration, soak for that long",
       with_job_options({
           {"sizes", 0, "Running", "WxH,...", "The made-up frames' sizes, instead of 720p to 8K"},
           {"kernels-only", 0, "Running", "", "Time only the kernels and a plain copy"},
           {"stage-seconds", 0, "Running", "SECONDS", "How long each stage is timed, instead of 0.5"},
           {"stats-json", 0, "Running", "FILE", "Write the figures as JSON"},
       }),
       run_bench},
      {"info", "", "List the GPUs, decoders and encoders that really open", with_common_options({}),
       run_info},
  };
  return kCommands;
}

}  // namespace lcdfx::cli
