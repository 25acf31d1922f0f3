#pragma once

#include <cuda_runtime_api.h>

struct AVBufferRef;

// What the runtime API cannot tell, asked of the driver without linking to it.
namespace lcdfx::cuda {

/// Whether anything in this process has started the GPU's primary context.
bool has_context(int gpu) noexcept;

/// An FFmpeg device on the calling thread's context and this stream. Null if FFmpeg was built without CUDA.
AVBufferRef* make_codec_device(cudaStream_t stream);

}  // namespace lcdfx::cuda
