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

/// Only these of a Job's options.
std::vector<Option> with_options_named(std::initializer_list<const char*> names) {
  std::vector<Option> all;
  for (const char* name : names) {
    Option& option = all.emplace_back(*find_option(name));
    if (option.value_name.find("FILE") == std::string::npos) continue;
    option = {.name = option.name,
              .letter = option.letter,
              .group = "Input",
              .value_name = "FILE",
              .help = "Where the planned file is on this machine, if elsewhere",
              .set = option.set};
  }
  return with_common_options(all);
}

}  // namespace

const std::vector<Command>& commands() {
  static const std::vector<Command> kCommands{
      {"", "INPUT OUTPUT [OPTIONS]", "Filter a video, a picture, a camera or a stream",
       with_job_options({
           {"save-preset", 0, "Look", "FILE",
            "Write the look as a preset; INPUT and OUTPUT may then be left out"},
           {"resume", 0, "Running", "",
            "Keep finished segments beside the output, so that the same command goes on after a crash"},
           {"preview", 0, "Output", "",
            "Show the picture in a window, with keys to tune the look; OUTPUT may then be left out"},
           {"stats-json", 0, "Running", "FILE", "Write what ran, and how fast, as JSON"},
       }),
       run_filter},
      {"plan", "INPUT OUTPUT --shards N [OPTIONS]",
       "Cut a job into shards, for machines that share a file system",
       with_job_options({{"shards", 0, "Running", "N", "How many shards to make"}}), run_plan},
      {"shard", "OUTPUT NUMBER [OPTIONS]", "Render one shard of a planned output, counted from 1",
       with_options_named({"input", "depth", "depth-model", "mask", "backend", "gpu", "jobs"}), run_shard},
      {"join", "OUTPUT [OPTIONS]", "Join the shards and the sound into the output",
       with_options_named({"input", "overwrite"}), run_join},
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
      {"write-manual", "man|bash|zsh|markdown FILE", "", {{"overwrite", 'y'}}, run_write_manual},
  };
  return kCommands;
}

std::vector<const Command*> listed_commands() {
  std::vector<const Command*> listed;
  for (const Command& command : commands()) {
    if (!command.summary.empty()) listed.push_back(&command);
  }
  return listed;
}

}  // namespace lcdfx::cli
