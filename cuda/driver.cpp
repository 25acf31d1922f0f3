#include "cuda/driver.hpp"

#include <cuda.h>
#include <dlfcn.h>

extern "C" {
#include <libavutil/hwcontext.h>
#include <libavutil/hwcontext_cuda.h>
}

namespace lcdfx::cuda {
namespace {

/// The runtime has loaded the driver by the time that any of these is needed.
template <class Function>
Function* driver_function(const char* name) {
  static void* const library = dlopen("libcuda.so.1", RTLD_LAZY);
  return reinterpret_cast<Function*>(dlsym(library, name));
}

}  // namespace

bool has_context(int gpu) noexcept {
  static auto* const get_state =
      driver_function<decltype(cuDevicePrimaryCtxGetState)>("cuDevicePrimaryCtxGetState");
  unsigned flags = 0;
  int active = 0;
  return get_state(gpu, &flags, &active) == CUDA_SUCCESS && active != 0;
}

// FFmpeg's own way of using the primary context fails once a host program has started it with other flags.
AVBufferRef* make_codec_device(cudaStream_t stream) {
  static auto* const get_context = driver_function<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent");
  AVBufferRef* device = av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_CUDA);
  if (device == nullptr) return nullptr;
  auto& handles =
      *static_cast<AVCUDADeviceContext*>(reinterpret_cast<AVHWDeviceContext*>(device->data)->hwctx);
  handles.stream = stream;
  if (get_context(&handles.cuda_ctx) != CUDA_SUCCESS || av_hwdevice_ctx_init(device) < 0)
    av_buffer_unref(&device);
  return device;
}

}  // namespace lcdfx::cuda
