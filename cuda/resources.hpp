#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <memory>

#include "lcdfx/frame.hpp"

// Owners of CUDA's objects, and its errors as exceptions.
namespace lcdfx::cuda {

/// Throws "CUDA: `action`: cause".
void check(cudaError_t status, const char* action);

/// A destructor has no use for a status: a broken context has been reported by the call that met it.
template <auto kRelease>
struct Release {
  void operator()(auto* handle) const { kRelease(handle); }
};

using Stream = std::unique_ptr<CUstream_st, Release<cudaStreamDestroy>>;
using Event = std::unique_ptr<CUevent_st, Release<cudaEventDestroy>>;

Stream make_stream();

/// Waiting for it sleeps. A spinning wait would take a core from the encoder.
Event make_event(unsigned flags = cudaEventDisableTiming);

/// On the current GPU, or pinned in the host.
std::shared_ptr<std::uint8_t> allocate(Memory memory, std::size_t bytes);

/// Memory that is allocated when first needed, and again only to grow.
class GrowingBuffer {
 public:
  explicit GrowingBuffer(Memory memory = Memory::kDevice) : memory_(memory) {}

  /// What it held is lost when it grows. New GPU memory is zeroed in the order of `stream`.
  std::uint8_t* reserve(std::size_t bytes, cudaStream_t stream);

  template <class Value>
  Value* reserve_for(std::size_t count, cudaStream_t stream) {
    return reinterpret_cast<Value*>(reserve(count * sizeof(Value), stream));
  }

 private:
  Memory memory_;
  std::shared_ptr<std::uint8_t> bytes_;
  std::size_t size_ = 0;
};

/// Makes a GPU the calling thread's current one, and puts the caller's own back afterwards.
class CurrentGpu {
 public:
  explicit CurrentGpu(int gpu);
  ~CurrentGpu();
  CurrentGpu(const CurrentGpu&) = delete;
  CurrentGpu& operator=(const CurrentGpu&) = delete;

 private:
  int gpu_;
  int before_ = 0;
};

}  // namespace lcdfx::cuda
