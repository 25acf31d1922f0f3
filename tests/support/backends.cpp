#include "support/backends.hpp"

#include <cstdlib>
#include <map>

#include "lcdfx/error.hpp"

#ifdef LCDFX_HAS_CUDA
#include "cuda/cuda_backend.hpp"
#endif

namespace lcdfx::test {
namespace {

struct GpuAttempt {
  std::unique_ptr<Backend> backend;
  std::string failure;
};

const GpuAttempt& gpu_attempt() {
  static const GpuAttempt kAttempt = []() -> GpuAttempt {
#ifdef LCDFX_HAS_CUDA
    try {
      return {cuda::open_backend(0), ""};
    } catch (const Error& error) {
      return {nullptr, error.what()};
    }
#else
    return {nullptr, "this build has no CUDA"};
#endif
  }();
  return kAttempt;
}

}  // namespace

Backend* shared_gpu() { return gpu_attempt().backend.get(); }

void skip_without_gpu() {
  if (shared_gpu() != nullptr) return;
  const char* required = std::getenv("LCDFX_REQUIRE_GPU");
  if (required != nullptr && std::string(required) == "1") {
    FAIL() << "LCDFX_REQUIRE_GPU is set, but " << gpu_attempt().failure;
  }
  GTEST_SKIP() << gpu_attempt().failure;
}

Backend* BackendChoice::backend() const {
  if (!level) return shared_gpu();
  static const auto kOpened = [] {
    std::map<cpu::VectorLevel, std::unique_ptr<Backend>> opened;
    for (const cpu::VectorLevel each : cpu::supported_levels()) opened[each] = cpu::open_backend(each);
    return opened;
  }();
  return kOpened.contains(*level) ? kOpened.at(*level).get() : nullptr;
}

std::vector<BackendChoice> backend_choices() {
  return {{"baseline", cpu::VectorLevel::kBaseline},
          {"avx2", cpu::VectorLevel::kAvx2},
          {"avx512", cpu::VectorLevel::kAvx512},
          {"cuda_host"},
          {"cuda_device", std::nullopt, Memory::kDevice, Memory::kDevice, Memory::kDevice},
          // As between a hardware decoder and a software encoder.
          {"cuda_mixed", std::nullopt, Memory::kDevice, Memory::kHost, Memory::kHost}};
}

void BackendTest::SetUp() {
  if (!GetParam().level) {
    skip_without_gpu();
  } else if (GetParam().backend() == nullptr) {
    GTEST_SKIP() << "this processor lacks " << GetParam().name;
  }
}

}  // namespace lcdfx::test
