#include <fmt/core.h>

#include <charconv>

#include "arguments.hpp"
#include "console.hpp"
#include "interruption.hpp"
#include "lcdfx/shards.hpp"
#include "reporting.hpp"

namespace lcdfx::cli {
namespace {

int shard_number(const std::string& text, const std::string& subject) {
  int number = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, number).ptr != end || number < 1 || number > kMaxShards) {
    throw Error::usage(
        fmt::format("{}: expected a number from 1 to {}, not '{}'", subject, kMaxShards, text));
  }
  return number;
}

/// The job that was planned for the first operand, with this machine's options over it.
Job planned_job_from(const Invocation& invocation) {
  Job job = planned_job(invocation.operands.front());
  set_options(job, invocation.settings);
  return job;
}

}  // namespace

int run_plan(const Invocation& invocation) {
  Job job = job_from(invocation);
  take_paths(job, invocation.operands);
  if (job.input.path.empty() || job.output.path.empty() || !invocation.has("shards"))
    throw Error::usage("plan: expected INPUT OUTPUT --shards N");
  const int shards = shard_number(invocation.value("shards"), "--shards");
  warn_of_idle_options(invocation, job);
  const Report report = plan_shards(job, shards, console_observer(), Interruption::watch().control());
  if (report.cancelled) throw Error("interrupted; nothing was planned");
  console::note(fmt::format("Planned {} frames for {} in {}, as shards 1 to {}", report.frames,
                            report.setup.encoder, report.output, shards));
  return 0;
}

int run_shard(const Invocation& invocation) {
  if (invocation.operands.size() != 2) throw Error::usage("shard: expected OUTPUT NUMBER");
  const int shard = shard_number(invocation.operands.back(), "shard");
  const Report report =
      render_shard(planned_job_from(invocation), shard, console_observer(), Interruption::watch().control());
  if (report.frames > 0 || report.cancelled) {
    print_resumable_summary(report);
  } else {
    console::note(fmt::format("Shard {} has nothing left to do", shard));
  }
  return report.cancelled ? Interruption::exit_status() : 0;
}

int run_join(const Invocation& invocation) {
  if (invocation.operands.size() != 1) throw Error::usage("join: expected OUTPUT");
  const Report report =
      join_shards(planned_job_from(invocation), console_observer(), Interruption::watch().control());
  print_resumable_summary(report);
  return report.cancelled ? Interruption::exit_status() : 0;
}

}  // namespace lcdfx::cli
