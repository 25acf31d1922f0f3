#pragma once

#include "pipeline/production.hpp"
#include "shards/work_folder.hpp"

namespace lcdfx::shards {

/// Throws a usage Error when nothing is planned for the output.
Manifest planned_manifest(const std::string& output_path);

/// A job that is ready to render: its folder locked, its production open, and both true to one manifest.
class Workshop {
 public:
  /// Plans a job that has no plan yet, for this many shards. Access must be kAlone for that.
  Workshop(const Job& job, const media::Destination& destination, pipeline::Supervisor& supervisor,
           WorkFolder::Access access, int shards = 1);

  [[nodiscard]] const WorkFolder& folder() const { return *folder_; }
  [[nodiscard]] Manifest& manifest() { return manifest_; }
  [[nodiscard]] const pipeline::Source& source() { return production_->source(); }

  /// Renders those segments that have no sound file, of one shard or of all, and tells `on_kept` of each one
  /// that has or gets one.
  Report render(std::optional<int> shard, const std::function<void(std::size_t)>& on_kept);

  /// Throws if a file that the job reads is no longer as it was planned.
  void check_files();

 private:
  Job job_;
  pipeline::Supervisor& supervisor_;
  std::unique_ptr<WorkFolder> folder_;
  std::unique_ptr<pipeline::Production> production_;
  Manifest manifest_;
  bool staffed_ = false;
};

}  // namespace lcdfx::shards
