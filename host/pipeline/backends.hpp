#pragma once

#include <vector>

#include "backend/backend.hpp"
#include "lcdfx/job.hpp"
#include "lcdfx/system.hpp"

struct CUstream_st;

// The only place that knows which back ends this build has.
namespace lcdfx::pipeline {

using Backends = std::vector<std::unique_ptr<Backend>>;

/// The cores that this process may run on.
int usable_cores();

/// The CPU, or one back end for each GPU. Throws if CUDA is asked for by name and does not work.
Backends open_backends(BackendChoice choice, const std::vector<int>& gpus);

/// These throw Error, with the reason, where there is no CUDA.
std::vector<GpuInfo> list_gpus();
std::unique_ptr<Renderer> make_cuda_renderer(CUstream_st* stream);

}  // namespace lcdfx::pipeline
