#pragma once

#include <cstdint>
#include <string>

#include "lcdfx/job.hpp"

// Long jobs, which keep their finished segments in a work folder beside the output. They read a file and
// write one video file. When one is cancelled or fails, the folder stays and no output is written; a
// cancelled one's Report names the folder as its output. docs/long-jobs.md has the details.
namespace lcdfx {
#pragma GCC visibility push(default)

inline constexpr int kMaxShards = 10000;

std::string work_folder_of(const std::string& output_path);

/// Like `run`, but renders only what earlier runs of the same job left undone. The Report counts those
/// frames. Throws a usage Error, naming the change, if the folder was begun with other settings or files.
Report run_resumable(const Job& job, const Observer& observer, Control& control);

/// Cuts the job and deals the segments to this many shards. Planning the same job again keeps what is done.
/// The Report counts the frames of all shards, and names the folder as its output.
Report plan_shards(const Job& job, int shards, const Observer& observer, Control& control);

/// The job that was planned for an output. Before it is rendered or joined, its back end, GPUs, jobs and
/// `overwrite` may be changed, and its files may be given the paths that they have on this machine.
Job planned_job(const std::string& output_path);

/// Renders what is left of one shard, counted from 1. Any shards may run at once, even the same one twice.
Report render_shard(const Job& job, int shard, const Observer& observer, Control& control);

/// Copies all shards and the input's other tracks into the output, then removes the folder. Needs no encoder
/// and no GPU. Throws Error, naming the shards, if any is missing, damaged or encoded differently.
Report join_shards(const Job& job, const Observer& observer, Control& control);

#pragma GCC visibility pop
}  // namespace lcdfx
