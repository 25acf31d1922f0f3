#include "shards/workshop.hpp"

#include <fmt/core.h>

#include "lcdfx/shards.hpp"
#include "lcdfx/system.hpp"
#include "shards/planning.hpp"
#include "shards/sameness.hpp"
#include "shards/segment_store.hpp"

namespace lcdfx::shards {

Manifest planned_manifest(const std::string& output_path) {
  if (std::optional<Manifest> manifest = read_manifest(output_path)) return *std::move(manifest);
  std::error_code missing;
  throw Error::usage(fmt::format("{}: no plan is in {}; {}", output_path, work_folder_of(output_path),
                                 std::filesystem::is_regular_file(output_path, missing)
                                     ? "if this is the planned output, it is already joined"
                                     : "run lcdfx plan first"));
}

Workshop::Workshop(const Job& job, const media::Destination& destination, pipeline::Supervisor& supervisor,
                   WorkFolder::Access access, int shards)
    : job_(job), supervisor_(supervisor) {
  refuse_streams(job, destination);
  const bool shared = access == WorkFolder::Access::kShared;
  if (shared) planned_manifest(job.output.path);
  folder_ = std::make_unique<WorkFolder>(job.output.path, access, supervisor.notifier());
  if (!shared && !read_manifest(job.output.path)) {
    production_ = std::make_unique<pipeline::Production>(job, destination, supervisor);
    manifest_ = draw_up(job, shards, *production_, supervisor);
    staffed_ = true;
    return;
  }
  manifest_ = planned_manifest(job.output.path);
  check_same_settings(job, manifest_);
  production_ =
      std::make_unique<pipeline::Production>(with_planned_encoder(job, manifest_), destination, supervisor);
  check_files();
  manifest_.settings = recorded_settings(job);
  if (manifest_.lcdfx_version != version()) {
    supervisor.notifier()(Severity::kWarning,
                          fmt::format("{}: was begun by lcdfx {}, whose picture may differ",
                                      folder_->path().string(), manifest_.lcdfx_version));
  }
}

void Workshop::check_files() {
  check_same_files(job_, all_files(job_, production_->recipe().depth), manifest_, supervisor_.stop_request());
}

Report Workshop::render(std::optional<int> shard, const std::function<void(std::size_t)>& on_kept) {
  const media::Notify notify = supervisor_.notifier();
  std::vector<std::size_t> numbers;
  std::vector<pipeline::Segment> cuts;
  std::size_t done = 0;
  pipeline::Backlog backlog;
  for (std::size_t number = 0; number < manifest_.segments.size(); ++number) {
    const PlannedSegment& segment = manifest_.segments[number];
    if (shard && segment.shard != *shard) continue;
    if (supervisor_.stopping()) return {.output = folder_->path(), .cancelled = true};
    backlog.all_frames += segment.frames;
    const std::string fault = fault_of(*folder_, manifest_, number, Scrutiny::kEveryByte);
    if (fault.empty()) {
      ++done;
      backlog.done_frames += segment.frames;
      if (on_kept) on_kept(number);
      continue;
    }
    if (fault != kMissing) {
      notify(Severity::kWarning,
             fmt::format("{}: {}, so it is rendered again", folder_->segment_path(number).string(), fault));
    }
    numbers.push_back(number);
    cuts.push_back(segment.cut);
  }
  if (done > 0)
    notify(Severity::kNote, fmt::format("{} of {} segments are already done", done, done + cuts.size()));

  SegmentStore store(*folder_, manifest_, numbers, on_kept);
  if (!cuts.empty()) {
    if (!staffed_) staff_as_planned(*production_, manifest_, cuts.size());
    supervisor_.meter().resume(backlog);
    production_->crew().render(cuts, store);
  }
  Report report = production_->report();
  report.output = folder_->path();
  report.cancelled = !store.kept_all();
  return report;
}

}  // namespace lcdfx::shards
