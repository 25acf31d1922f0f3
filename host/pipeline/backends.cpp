#include "pipeline/backends.hpp"

extern "C" {
#include <libavutil/cpu.h>
}

#include "cpu/cpu_backend.hpp"

#ifdef LCDFX_HAS_CUDA
#include "cuda/cuda_backend.hpp"
#else
namespace lcdfx::cuda {
namespace {
[[noreturn]] void refuse() { throw Error("this build has no CUDA back end; build again with nvcc 12 or 13"); }
std::vector<GpuInfo> list_gpus() { refuse(); }
std::unique_ptr<Backend> open_backend(int /*gpu*/) { refuse(); }
std::unique_ptr<Renderer> make_renderer(CUstream_st* /*stream*/) { refuse(); }
}  // namespace
}  // namespace lcdfx::cuda
#endif

namespace lcdfx::pipeline {

int usable_cores() { return av_cpu_count(); }

Backends open_backends(BackendChoice choice, const std::vector<int>& gpus) {
  Backends backends;
  try {
    if (choice != BackendChoice::kCpu) {
      for (const int gpu : gpus.empty() ? std::vector{0} : gpus) backends.push_back(cuda::open_backend(gpu));
    }
  } catch (const Error& error) {
    if (choice == BackendChoice::kCuda || !gpus.empty()) {
      throw Error(std::string(gpus.empty() ? "--backend cuda: " : "--gpu: ") + error.what());
    }
  }
  if (backends.empty()) backends.push_back(cpu::open_backend());
  return backends;
}

std::vector<GpuInfo> list_gpus() { return cuda::list_gpus(); }

std::unique_ptr<Renderer> make_cuda_renderer(CUstream_st* stream) { return cuda::make_renderer(stream); }

}  // namespace lcdfx::pipeline
