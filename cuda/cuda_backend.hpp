#pragma once

#include <memory>
#include <vector>

#include "backend/backend.hpp"
#include "lcdfx/system.hpp"

struct CUstream_st;

// These throw Error, with the reason, when there is no driver or no usable GPU.
namespace lcdfx::cuda {

std::vector<GpuInfo> list_gpus();

/// Starts the GPU's context, which takes some tenths of a second.
std::unique_ptr<Backend> open_backend(int gpu);

/// For the calling thread's current GPU, on a stream of the caller's.
std::unique_ptr<Renderer> make_renderer(CUstream_st* stream);

}  // namespace lcdfx::cuda
