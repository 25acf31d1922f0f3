#include "cuda/cuda_backend.hpp"

#include <fmt/core.h>

#include "cuda/cuda_renderer.hpp"
#include "cuda/driver.hpp"
#include "cuda/kernels.hpp"
#include "lcdfx/error.hpp"

namespace lcdfx::cuda {
namespace {

int count_gpus() {
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0)
    throw Error("no NVIDIA driver is installed");
  int count = 0;
  check(cudaGetDeviceCount(&count), "looking for a GPU");
  return count;
}

GpuInfo describe_gpu(int gpu) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, gpu), "looking at a GPU");
  return {gpu, properties.name, fmt::format("{}.{}", properties.major, properties.minor),
          static_cast<std::int64_t>(properties.totalGlobalMem)};
}

class CudaBackend final : public Backend {
 public:
  explicit CudaBackend(int gpu) : gpu_(gpu), name_("cuda (" + describe_gpu(gpu).name + ")") {
    // Waits then sleep, FFmpeg's too. A context that the host program has started is left as it is.
    if (!has_context(gpu)) {
      check(cudaInitDevice(gpu, cudaDeviceScheduleBlockingSync, cudaInitDeviceFlagsAreValid),
            "starting the GPU");
    }
    const CurrentGpu current(gpu_);
    check_kernels_load();
    free_at_start_ = gpu_bytes_free();
  }

  [[nodiscard]] std::string name() const override { return name_; }
  [[nodiscard]] bool is_gpu() const override { return true; }

  std::unique_ptr<Renderer> make_renderer(int /*threads*/) override {
    const CurrentGpu current(gpu_);
    return std::make_unique<CudaRenderer>(gpu_, std::nullopt);
  }

  std::shared_ptr<std::uint8_t> allocate_host(std::size_t bytes) override {
    const CurrentGpu current(gpu_);
    return allocate(Memory::kHost, bytes);
  }

  std::shared_ptr<std::uint8_t> allocate_local(std::size_t bytes) override {
    const CurrentGpu current(gpu_);
    return allocate(Memory::kDevice, bytes);
  }

  void copy(std::uint8_t* to, const std::uint8_t* from, std::size_t bytes) override {
    const CurrentGpu current(gpu_);
    check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault), "copying GPU memory");
    check(cudaStreamSynchronize(nullptr), "copying GPU memory");
  }

  [[nodiscard]] std::int64_t gpu_bytes_in_use() const override { return free_at_start_ - gpu_bytes_free(); }

  [[nodiscard]] std::int64_t gpu_bytes_free() const override {
    const CurrentGpu current(gpu_);
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "measuring GPU memory");
    return static_cast<std::int64_t>(free);
  }

 private:
  int gpu_;
  std::string name_;
  std::int64_t free_at_start_ = 0;
};

}  // namespace

std::vector<GpuInfo> list_gpus() {
  std::vector<GpuInfo> gpus(count_gpus());
  for (int gpu = 0; gpu < std::ssize(gpus); ++gpu) gpus[gpu] = describe_gpu(gpu);
  return gpus;
}

std::unique_ptr<Backend> open_backend(int gpu) {
  if (const int count = count_gpus(); gpu < 0 || gpu >= count) {
    throw Error(fmt::format("there is no GPU {}; they run from 0 to {}", gpu, count - 1));
  }
  return std::make_unique<CudaBackend>(gpu);
}

std::unique_ptr<Renderer> make_renderer(CUstream_st* stream) {
  count_gpus();
  int gpu = 0;
  check(cudaGetDevice(&gpu), "finding the current GPU");
  check_kernels_load();
  return std::make_unique<CudaRenderer>(gpu, stream);
}

}  // namespace lcdfx::cuda
