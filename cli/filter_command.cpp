#include <fmt/core.h>
#include <unistd.h>

#include "arguments.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "interruption.hpp"
#include "lcdfx/shards.hpp"
#include "lcdfx/system.hpp"
#include "lcdfx/text_file.hpp"
#include "preview/preview.hpp"
#include "report_json.hpp"
#include "reporting.hpp"
#include "side_file.hpp"

namespace lcdfx::cli {
namespace {

void check_paths(const Job& job) {
  if (job.input.path.empty()) throw Error::usage("no input; run lcdfx INPUT OUTPUT, or lcdfx --help");
  if (job.output.format == "null") return;
  if (job.output.path.empty()) {
    std::vector<std::string> names;
    for (const Command* command : listed_commands()) names.push_back(command->name);
    const std::string hint = suggest(job.input.path, names, "lcdfx ");
    throw Error::usage(fmt::format("{}: no output{}", printable_name(job.input.path),
                                   hint.empty() ? "; name one after it, such as out.mp4" : hint));
  }
  if (job.output.path == "-" && isatty(STDOUT_FILENO) != 0) {
    throw Error::usage("standard output is a terminal; pipe the video to a player, or name a file");
  }
}

}  // namespace

int run_filter(const Invocation& invocation) {
  Job job = job_from(invocation);
  take_paths(job, invocation.operands);
  const bool only_saves = invocation.has("save-preset") && job.input.path.empty() && job.output.path.empty();
  const bool previews = invocation.has("preview");
  if (previews && invocation.has("resume"))
    throw Error::usage("--preview: contradicts --resume; give only one of them");
  const bool only_shows = previews && job.output.path.empty();
  if (only_shows) job.output.format = "null";
  if (!only_saves) {
    check_paths(job);
    validate(job);
  }

  const bool overwrite = job.output.overwrite;
  const bool replace_stats = overwrite || holds_only_a_report(invocation.value("stats-json"));
  const std::string stats_path =
      invocation.has("stats-json") ? checked_side_file(invocation, "stats-json", job, replace_stats) : "";
  const std::string preset_path =
      invocation.has("save-preset") ? checked_side_file(invocation, "save-preset", job, overwrite) : "";
  // Only once the job is through, so that a mistake in it leaves nothing behind.
  const auto save_look = [&] {
    if (preset_path.empty()) return;
    save_preset(job.look, preset_path, overwrite);
    console::note("Saved the look to " + preset_path);
  };
  if (only_saves) {
    save_look();
    return 0;
  }

  warn_of_idle_options(invocation, job);
  Control& control = Interruption::watch().control();
  const bool resumes = invocation.has("resume");
  const Report report = previews  ? run_with_preview(job, console_observer(), control)
                        : resumes ? run_resumable(job, console_observer(), control)
                                  : run(job, console_observer(), control);
  // Without an output, closing the window cuts nothing short.
  if (!only_shows || !report.cancelled || report.live)
    (resumes ? print_resumable_summary : print_summary)(report);
  save_look();
  if (!stats_path.empty()) write_text_file(stats_path, to_text(to_json(report)), replace_stats);
  return report.cancelled ? Interruption::exit_status() : 0;
}

}  // namespace lcdfx::cli
