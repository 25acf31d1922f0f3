#pragma once

#include "lcdfx/job.hpp"

namespace lcdfx::cli {

/// Runs the job with a window, and leaves in `job` the look that the keys made. Call it on the main thread.
/// Throws, before anything is written, when there is no display or the build has no SDL.
Report run_with_preview(Job& job, Observer observer, Control& control);

}  // namespace lcdfx::cli
