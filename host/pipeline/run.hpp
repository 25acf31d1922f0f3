#pragma once

#include "media/destination.hpp"
#include "pipeline/source.hpp"
#include "pipeline/supervisor.hpp"

// What every way of running a job shares.
namespace lcdfx::pipeline {

using Task = std::function<Report(const Job&, const media::Destination&, Supervisor&)>;

/// Checks the job, runs the task, and lets nothing but Error escape from it.
Report supervise(const Job& job, const Observer& observer, Control& control, const Task& task);

Error no_frame_error(const Source& source);

}  // namespace lcdfx::pipeline
