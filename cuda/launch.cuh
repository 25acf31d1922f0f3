#pragma once

#include <algorithm>

#include "cuda/resources.hpp"
#include "effect/samples.hpp"

namespace lcdfx::cuda {

inline constexpr unsigned kWholeWarp = 0xffffffff;

inline int groups_for(int count, int per_group) { return (count + per_group - 1) / per_group; }

/// How many rows of a grid to give threads of their own: enough to fill a large GPU, and no more.
inline int rows_at_once(int columns, int rows) {
  constexpr int kThreadsToFill = 1 << 18;
  return std::min(rows, groups_for(kThreadsToFill, columns));
}

/// Whether every row of the frame starts on a multiple of this many bytes.
inline bool has_aligned_rows(const Frame& frame, int bytes) {
  std::uintptr_t bits = 0;
  for (int plane = 0; plane < 4; ++plane) {
    if (effect::plane_extent(frame, plane).rows > 0)
      bits |= reinterpret_cast<std::uintptr_t>(frame.planes[plane]) | frame.stride_bytes[plane];
  }
  return bits % bytes == 0;
}

/// Lets the next kernel start while this one runs. That one must call await_previous_kernel.
__device__ __forceinline__ void release_next_kernel() {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

/// Waits until what the kernel before wrote can be read.
__device__ __forceinline__ void await_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
}

struct Shape {
  dim3 grid, block;
  std::size_t shared_bytes = 0;
};

enum class Start { kAfterPrevious, kBesidePrevious };

/// Starting a kernel takes as long as a third of a 4K frame's work. From Hopper on, it can overlap.
template <auto kKernel, class... Arguments>
void launch(Start start, Shape shape, cudaStream_t stream, const Arguments&... arguments) {
  // By the code that was loaded, not by the GPU: older code that a new GPU runs does not wait.
  cudaFuncAttributes code{};
  if (start == Start::kBesidePrevious) check(cudaFuncGetAttributes(&code, kKernel), "loading a kernel");
  cudaLaunchAttribute overlap{cudaLaunchAttributeProgrammaticStreamSerialization};
  overlap.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{shape.grid, shape.block, shape.shared_bytes,
                                  stream,     &overlap,    code.ptxVersion >= 90 ? 1U : 0U};
  check(cudaLaunchKernelEx(&config, kKernel, arguments...), "starting a kernel");
}

}  // namespace lcdfx::cuda
