#include "cuda/resources.hpp"

#include <fmt/core.h>

#include "cuda/driver.hpp"
#include "lcdfx/error.hpp"

namespace lcdfx::cuda {

void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or the next launch would report it again.
  const char* remedy = status == cudaErrorMemoryAllocation ? "; try fewer --jobs, or --backend cpu" : "";
  throw Error(fmt::format("CUDA: {}: {}{}", action, cudaGetErrorString(status), remedy));
}

Stream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "making a stream");
  return Stream(stream);
}

Event make_event(unsigned flags) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags | cudaEventBlockingSync), "making an event");
  return Event(event);
}

std::shared_ptr<std::uint8_t> allocate(Memory memory, std::size_t bytes) {
  void* block = nullptr;
  if (memory == Memory::kHost) {
    check(cudaHostAlloc(&block, bytes, cudaHostAllocPortable), "pinning memory");
    return {static_cast<std::uint8_t*>(block), Release<cudaFreeHost>{}};
  }
  check(cudaMalloc(&block, bytes), "allocating GPU memory");
  return {static_cast<std::uint8_t*>(block), Release<cudaFree>{}};
}

std::uint8_t* GrowingBuffer::reserve(std::size_t bytes, cudaStream_t stream) {
  if (bytes > size_) {
    bytes_ = allocate(memory_, bytes);
    size_ = bytes;
    if (memory_ == Memory::kDevice)
      check(cudaMemsetAsync(bytes_.get(), 0, bytes, stream), "clearing GPU memory");
  }
  return bytes_.get();
}

CurrentGpu::CurrentGpu(int gpu) : gpu_(gpu) {
  check(cudaGetDevice(&before_), "finding the current GPU");
  check(cudaSetDevice(gpu), "choosing the GPU");
}

CurrentGpu::~CurrentGpu() {
  // A thread that never chose one reads as GPU 0, and going back there would start a context on it.
  if (before_ != gpu_ && has_context(before_)) cudaSetDevice(before_);
}

}  // namespace lcdfx::cuda
