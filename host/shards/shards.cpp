#include "lcdfx/shards.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "pipeline/run.hpp"
#include "shards/joiner.hpp"
#include "shards/planning.hpp"
#include "shards/sameness.hpp"
#include "shards/segment_store.hpp"
#include "shards/workshop.hpp"

namespace lcdfx {
namespace shards {
namespace {

using Access = WorkFolder::Access;

Report with_result(Report report, const media::Output::Result& result, pipeline::Supervisor& supervisor) {
  report.output = result.path;
  report.output_bytes = result.bytes;
  report.elapsed_seconds = supervisor.meter().report().elapsed_seconds;
  return report;
}

/// After hours of work, an error such as a full disk must say that they are not lost.
Report keeping_segments(const std::function<Report()>& work) {
  try {
    return work();
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::kFailed) throw;
    throw Error(
        fmt::format("{}; finished segments are kept, so mend that and run the same command", error.what()));
  }
}

Report resume(const Job& job, const media::Destination& destination, pipeline::Supervisor& supervisor) {
  Workshop workshop(job, destination, supervisor, Access::kAlone);
  const Manifest& manifest = workshop.manifest();
  // First, so that tracks which the container refuses leave no folder behind.
  Joiner joiner(output_request_for(job, destination, workshop.source(), supervisor), workshop.folder(),
                manifest);
  workshop.folder().write_manifest(manifest);
  return keeping_segments([&] {
    TrailingJoin trailing(joiner, manifest.segments.size(), supervisor.stop_request());
    Report report = workshop.render(std::nullopt, [&](std::size_t number) { trailing.offer(number); });
    trailing.wait();
    report.cancelled = joiner.next() < manifest.segments.size() || supervisor.stopping();
    if (report.cancelled) return report;
    workshop.check_files();
    return with_result(report, joiner.finish(), supervisor);
  });
}

/// Such as "shard 2 is", or "shards 1-3, 7 are".
std::string shards_as_subject(const std::set<int>& shards) {
  std::vector<std::string> runs;
  for (const int first : shards) {
    if (shards.contains(first - 1)) continue;
    int last = first;
    while (shards.contains(last + 1)) ++last;
    runs.push_back(last == first ? std::to_string(first) : fmt::format("{}-{}", first, last));
  }
  return shards.size() == 1 ? fmt::format("shard {} is", runs.front())
                            : fmt::format("shards {} are", fmt::join(runs, ", "));
}

void refuse_unfit_shards(const WorkFolder& folder, const Manifest& manifest, Scrutiny scrutiny) {
  std::map<std::string, std::set<int>> shards_by_fault;
  std::set<int> named;
  for (std::size_t number = 0; number < manifest.segments.size(); ++number) {
    const int shard = manifest.segments[number].shard;
    const std::string fault = named.contains(shard) ? "" : fault_of(folder, manifest, number, scrutiny);
    if (fault.empty()) continue;
    shards_by_fault[fault == kMissing ? "missing or unfinished" : fault].insert(shard);
    named.insert(shard);
  }
  if (named.empty()) return;
  std::string faults;
  for (const auto& [fault, shards] : shards_by_fault)
    faults += fmt::format("{} {}; ", shards_as_subject(shards), fault);
  throw Error(fmt::format("{}: {}run lcdfx shard for {}, then join again", folder.path().string(), faults,
                          named.size() == 1 ? "it" : "each"));
}

Report join(const Job& job, const media::Destination& destination, pipeline::Supervisor& supervisor) {
  planned_manifest(job.output.path);
  const WorkFolder folder(job.output.path, Access::kAlone, supervisor.notifier());
  Manifest manifest = planned_manifest(job.output.path);
  check_same_settings(job, manifest);
  refuse_unfit_shards(folder, manifest, Scrutiny::kHeader);
  const pipeline::Source source(job.input, pipeline::reader_settings(job.input, 1, nullptr, supervisor));
  check_same_files(job, input_files(job), manifest, supervisor.stop_request());

  Joiner joiner(output_request_for(job, destination, source, supervisor), folder, manifest);
  const std::size_t segments = manifest.segments.size();
  try {
    while (joiner.next() < segments && !supervisor.stopping()) {
      joiner.copy_next();
      supervisor.tell(&Observer::on_progress,
                      Progress{joiner.frames(), supervisor.meter().report().elapsed_seconds,
                               static_cast<double>(joiner.next()) / static_cast<double>(segments)});
    }
  } catch (const DamagedSegment&) {
    refuse_unfit_shards(folder, manifest, Scrutiny::kEveryByte);
    throw;
  }
  if (joiner.next() < segments)
    return {.output = folder.path(), .cancelled = true, .frames = joiner.frames()};
  return with_result({.frames = joiner.frames()}, joiner.finish(), supervisor);
}

}  // namespace
}  // namespace shards

Report run_resumable(const Job& job, const Observer& observer, Control& control) {
  return pipeline::supervise(job, observer, control, shards::resume);
}

Report plan_shards(const Job& job, int shards, const Observer& observer, Control& control) {
  if (shards < 1 || shards > kMaxShards)
    throw Error::usage(fmt::format("--shards: expected 1 to {}, not {}", kMaxShards, shards));
  const auto plan = [&](const Job&, const media::Destination& destination, pipeline::Supervisor& supervisor) {
    shards::Workshop workshop(job, destination, supervisor, shards::Access::kAlone, shards);
    shards::Manifest& manifest = workshop.manifest();
    shards::deal_segments(manifest, shards);
    workshop.folder().write_manifest(manifest);
    if (const auto segments = std::ssize(manifest.segments); segments < shards) {
      supervisor.notifier()(Severity::kWarning, fmt::format("{}: gives work to only {} of the {} shards",
                                                            job.input.path, segments, shards));
    }
    return shards::with_result({.setup = {.encoder = manifest.encoder}, .frames = manifest.frames()},
                               {workshop.folder().path()}, supervisor);
  };
  return pipeline::supervise(job, observer, control, plan);
}

Job planned_job(const std::string& output_path) {
  Job job = shards::recorded_job(shards::planned_manifest(output_path));
  job.output.path = output_path;
  return job;
}

Report render_shard(const Job& job, int shard, const Observer& observer, Control& control) {
  if (const int count = shards::planned_manifest(job.output.path).shards; shard < 1 || shard > count) {
    throw Error::usage(fmt::format("{}: has no shard {}; it was planned with shards 1 to {}", job.output.path,
                                   shard, count));
  }
  Job part = job;
  part.output.overwrite = true;  // A shard leaves the output alone.
  const auto render = [&](const Job&, const media::Destination& destination,
                          pipeline::Supervisor& supervisor) {
    shards::Workshop workshop(part, destination, supervisor, shards::Access::kShared);
    return shards::keeping_segments([&] { return workshop.render(shard, {}); });
  };
  return pipeline::supervise(part, observer, control, render);
}

Report join_shards(const Job& job, const Observer& observer, Control& control) {
  return pipeline::supervise(job, observer, control, shards::join);
}

}  // namespace lcdfx
