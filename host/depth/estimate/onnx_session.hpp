#pragma once

#include <vector>

#include "depth/estimate/onnx_runtime.hpp"
#include "media/av.hpp"

namespace lcdfx::depth::onnx {

/// A side that the model leaves open is negative.
using Shape = std::vector<std::int64_t>;

struct Tensor {
  Shape shape;
  std::vector<float> values;
};

struct SessionSettings {
  int threads = 1;
  /// Runs there if the library has a CUDA provider that starts, and else on the CPU.
  std::optional<int> gpu;
  media::Notify notify;
};

/// A loaded model with one input, and the output that holds its depth. Errors name its file.
class Session {
 public:
  Session(std::string path, const SessionSettings& settings);

  [[nodiscard]] const Shape& input_shape() const { return input_shape_; }
  [[nodiscard]] bool takes_bytes() const;
  [[nodiscard]] bool on_gpu() const { return on_gpu_; }

  /// Converts from and to the model's own number types. Any number of threads may call it at once.
  [[nodiscard]] Tensor run(const Tensor& input) const;

 private:
  void load(int threads, std::optional<int> gpu);
  void inspect();
  [[nodiscard]] std::string name_of(Entry entry, std::size_t index) const;
  [[nodiscard]] Shape shape_of(void* tensor_info) const;
  [[nodiscard]] Tensor run_unnamed(const Tensor& input) const;

  const Runtime& runtime_ = Runtime::get();
  std::string path_;
  std::shared_ptr<void> session_;
  bool on_gpu_ = false;
  std::string input_name_, output_name_;
  Shape input_shape_;
  int input_type_ = 0;
};

}  // namespace lcdfx::depth::onnx
