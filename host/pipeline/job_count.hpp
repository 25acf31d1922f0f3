#pragma once

#include "pipeline/backends.hpp"
#include "pipeline/recipe.hpp"

namespace lcdfx::pipeline {

/// Whether two such encoders cannot be open at once, whatever the user asks for.
bool runs_alone(const media::EncoderSpec& encoder);

/// The most jobs that would pay on this machine and fit in its memory, however long the file is.
int most_useful_jobs(const Recipe& recipe, const Backends& backends);

/// The shortest segment that is worth a decoder and an encoder of its own.
std::int64_t fewest_useful_frames(const Recipe& recipe);

/// Shares the cores among the decoders, renderers and encoders of this many jobs.
void share_cores(Recipe& recipe, int jobs, bool on_gpu);

}  // namespace lcdfx::pipeline
