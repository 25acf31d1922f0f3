#pragma once

#include "pipeline/backends.hpp"
#include "pipeline/recipe.hpp"
#include "pipeline/supervisor.hpp"

// Frames a second from `jobs` decoders or encoders at once, each set up as a lane's would be.
namespace lcdfx::benchmark {

struct CodecTrial {
  const pipeline::Recipe& recipe;
  const pipeline::Backends& backends;
  pipeline::Supervisor& supervisor;
  int jobs;
  double seconds;
};

double decode_rate(const CodecTrial& trial);

/// On the input's first frames, with the effect on them.
double encode_rate(const CodecTrial& trial);

}  // namespace lcdfx::benchmark
