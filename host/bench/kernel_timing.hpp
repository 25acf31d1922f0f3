#pragma once

#include "backend/backend.hpp"
#include "media/video_format.hpp"

namespace lcdfx::benchmark {

struct KernelTimes {
  double kernels_ms = 0;
  double copy_ms = 0;
};

/// Medians, on frames in the processor's own memory. They take turns among more than its caches hold.
KernelTimes time_kernels(Backend& backend, const Look& look, const media::VideoFormat& format,
                         double seconds);

/// Frames a second from ordinary host memory, through the kernels, into pinned memory.
double transfer_rate(Backend& backend, const Look& look, const media::VideoFormat& format, double seconds);

}  // namespace lcdfx::benchmark
