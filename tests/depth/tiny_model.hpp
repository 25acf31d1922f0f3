#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace lcdfx::test {

/// An ONNX model whose output is the mean of its input's colours, so that bright is near.
struct TinyModel {
  /// -1 leaves a side open.
  std::vector<std::int64_t> shape{1, 3, 36, 64};
  int colour_axis = 1;
  /// As ONNX numbers them: 1 float, 2 byte, 10 half float.
  int input_type = 1;
  int output_type = 1;
  /// An operator of one argument for the result, such as Neg.
  std::string last_step = "Identity";

  [[nodiscard]] std::string bytes() const;
};

/// Empty when ONNX Runtime is there.
std::string why_no_model_runs();

}  // namespace lcdfx::test
