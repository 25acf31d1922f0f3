// Shades a 1080p NV12 frame that this program holds: in host memory, and then in GPU memory on its own CUDA
// stream. Prints the time for each frame, and checks that the two pictures agree.
//
//   lcdfx-sample-shade-frame [FRAMES]

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <vector>

#include <lcdfx/shader.hpp>

#ifdef WITH_CUDA
#include <cuda_runtime_api.h>
#endif

namespace {

constexpr int kWidth = 1920, kHeight = 1080, kLumaBytes = kWidth * kHeight, kBytes = kLumaBytes * 3 / 2;

using Pixels = std::vector<std::uint8_t>;

/// A Frame only describes memory. It neither owns nor copies it.
lcdfx::Frame view_of(void* pixels, lcdfx::Memory memory) {
  auto* luma = static_cast<std::uint8_t*>(pixels);
  return {.width = kWidth,
          .height = kHeight,
          .format = lcdfx::PixelFormat::nv12(),
          .planes = {luma, luma + kLumaBytes},
          .stride_bytes = {kWidth, kWidth},
          .memory = memory};
}

Pixels gradient() {
  Pixels pixels(kBytes);
  for (int i = 0; i < kBytes; ++i) pixels[i] = 64 + (i % kWidth + i / kWidth) / 28;
  return pixels;
}

template <class Wait>
void time_shading(const char* name, int frames, lcdfx::Shader shader, const lcdfx::Frame& source,
                  const lcdfx::Frame& target, Wait wait) {
  shader.shade(source, target);  // The first frame builds tables and allocates.
  wait();
  const auto start = std::chrono::steady_clock::now();
  for (int i = 1; i <= frames; ++i) shader.shade(source, target, i / 60.0);
  wait();
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  std::printf("%s: %.4f ms a frame\n", name, time.count() / frames);
}

Pixels shade_on_cpu(const lcdfx::Look& look, Pixels source, int frames) {
  Pixels target(kBytes);
  time_shading("CPU, host memory", frames, lcdfx::Shader::on_cpu(look),
               view_of(source.data(), lcdfx::Memory::kHost), view_of(target.data(), lcdfx::Memory::kHost),
               [] {});
  return target;
}

#ifdef WITH_CUDA
void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

/// Empty when there is no GPU.
Pixels shade_on_gpu(const lcdfx::Look& look, Pixels pixels, int frames) {
  int gpus = 0;
  if (cudaGetDeviceCount(&gpus) != cudaSuccess || gpus == 0) return {};
  cudaStream_t stream = nullptr;
  void *source = nullptr, *target = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  check(cudaMalloc(&source, kBytes));
  check(cudaMalloc(&target, kBytes));

  // shade() only queues work here, in order with the copies before and after it.
  const auto wait = [&] { check(cudaStreamSynchronize(stream)); };
  check(cudaMemcpyAsync(source, pixels.data(), kBytes, cudaMemcpyHostToDevice, stream));
  time_shading("CUDA, GPU memory", frames, lcdfx::Shader::on_cuda(look, stream),
               view_of(source, lcdfx::Memory::kDevice), view_of(target, lcdfx::Memory::kDevice), wait);
  check(cudaMemcpyAsync(pixels.data(), target, kBytes, cudaMemcpyDeviceToHost, stream));
  wait();

  check(cudaFree(source));
  check(cudaFree(target));
  check(cudaStreamDestroy(stream));
  return pixels;
}
#else
Pixels shade_on_gpu(const lcdfx::Look&, const Pixels&, int) { return {}; }
#endif

int largest_difference(const Pixels& first, const Pixels& second) {
  int largest = 0;
  for (int i = 0; i < kBytes; ++i) largest = std::max(largest, std::abs(first[i] - second[i]));
  return largest;
}

}  // namespace

int main(int count, char** arguments) try {
  const int frames = count > 1 ? std::atoi(arguments[1]) : 1000;
  if (frames < 1) throw std::runtime_error("usage: lcdfx-sample-shade-frame [FRAMES]");

  lcdfx::Look look;
  look.cell = {12, 12};
  const Pixels source = gradient();
  const Pixels from_cpu = shade_on_cpu(look, source, frames);
  if (from_cpu == source) throw std::runtime_error("the picture did not change");

  const Pixels from_gpu = shade_on_gpu(look, source, frames);
  if (from_gpu.empty()) {
    std::puts("CUDA: skipped, for want of a GPU or the CUDA Toolkit");
    return 0;
  }
  const int difference = largest_difference(from_cpu, from_gpu);
  std::printf("The pictures differ by at most %d of 255.\n", difference);
  return difference <= 1 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
