#pragma once

#include <gtest/gtest.h>

#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "cpu/cpu_backend.hpp"
#include "lcdfx/frame.hpp"

namespace lcdfx::test {

/// The first GPU, opened once for the process. Null when there is none, or the build has no CUDA.
Backend* shared_gpu();

/// Skips the running test when there is no GPU, or fails it if LCDFX_REQUIRE_GPU=1. From a fixture's SetUp,
/// that keeps the body from running; a body uses LCDFX_NEED_GPU instead.
void skip_without_gpu();

#define LCDFX_NEED_GPU() \
  if (::lcdfx::test::shared_gpu() == nullptr) return ::lcdfx::test::skip_without_gpu()

/// A back end, and where it is handed its pictures.
struct BackendChoice {
  std::string name;
  /// Unset: CUDA.
  std::optional<cpu::VectorLevel> level;
  Memory source = Memory::kHost;
  Memory depth = Memory::kHost;
  Memory target = Memory::kHost;

  /// Null when this machine cannot run it.
  [[nodiscard]] Backend* backend() const;

  friend std::ostream& operator<<(std::ostream& out, const BackendChoice& choice) {
    return out << choice.name;
  }
};

/// Every choice, whether this machine can run it or not.
std::vector<BackendChoice> backend_choices();

/// A suite that LCDFX_ON_EVERY_BACKEND runs once for each choice.
class BackendTest : public testing::TestWithParam<BackendChoice> {
 protected:
  void SetUp() override;
};

#define LCDFX_ON_EVERY_BACKEND(Suite)                                                        \
  INSTANTIATE_TEST_SUITE_P(On, Suite, ::testing::ValuesIn(::lcdfx::test::backend_choices()), \
                           ::testing::PrintToStringParamName())

}  // namespace lcdfx::test
