#include "depth/estimate/onnx_session.hpp"

#include <fmt/core.h>
#include <half.h>

#include <algorithm>
#include <numeric>

namespace lcdfx::depth::onnx {
namespace {

/// As ONNX numbers them.
enum ElementType { kFloat = 1, kUint8 = 2, kFloat16 = 10, kDouble = 11 };

template <class Use>
void with_elements(int type, void* data, Use use) {
  switch (type) {
    case kFloat: return use(static_cast<float*>(data));
    case kUint8: return use(static_cast<std::uint8_t*>(data));
    case kFloat16: return use(static_cast<Imath::half*>(data));
    case kDouble: return use(static_cast<double*>(data));
    default: throw Error("its numbers are neither floats nor bytes");
  }
}

}  // namespace

Session::Session(std::string path, const SessionSettings& settings) : path_(std::move(path)) {
  std::string gpu_problem;
  try {
    if (settings.gpu) load(settings.threads, settings.gpu);
  } catch (const Error& error) {
    gpu_problem = error.what();
  }
  try {
    if (!session_) load(settings.threads, std::nullopt);
    inspect();
  } catch (const Error& error) {
    throw Error(fmt::format("{}: not a single-image ONNX depth model: {}", path_, error.what()));
  }
  if (on_gpu_ || gpu_problem.empty()) return;
  settings.notify(Severity::kNote,
                  "depth is estimated on the CPU, as ONNX Runtime cannot use the GPU: " + gpu_problem);
}

void Session::load(int threads, std::optional<int> gpu) {
  const std::shared_ptr<void> options =
      runtime_.own(runtime_.ask(Entry::kCreateSessionOptions), Entry::kReleaseSessionOptions);
  runtime_.call(Entry::kSetIntraOpNumThreads, options.get(), threads);
  // Threads that spin between estimates would take their cores from the encoder.
  runtime_.call(Entry::kAddSessionConfigEntry, options.get(), "session.intra_op.allow_spinning", "0");
  on_gpu_ = gpu && runtime_.add_cuda_provider(options.get(), *gpu);
  session_ =
      runtime_.own(runtime_.ask(Entry::kCreateSession, runtime_.environment(), path_.c_str(), options.get()),
                   Entry::kReleaseSession);
}

void Session::inspect() {
  const auto inputs = runtime_.ask<std::size_t>(Entry::kSessionGetInputCount, session_.get());
  if (inputs != 1) throw Error(fmt::format("it takes {} inputs", inputs));
  input_name_ = name_of(Entry::kSessionGetInputName, 0);
  const std::shared_ptr<void> type = runtime_.own(
      runtime_.ask(Entry::kSessionGetInputTypeInfo, session_.get(), std::size_t{0}), Entry::kReleaseTypeInfo);
  void* const tensor = runtime_.ask(Entry::kCastTypeInfoToTensorInfo, type.get());
  if (tensor == nullptr) throw Error("its input is not a tensor");
  input_shape_ = shape_of(tensor);
  input_type_ = runtime_.ask<int>(Entry::kGetTensorElementType, tensor);

  // The first output that is named for depth, or else the first of all.
  for (auto i = runtime_.ask<std::size_t>(Entry::kSessionGetOutputCount, session_.get()); i-- > 0;) {
    const std::string name = name_of(Entry::kSessionGetOutputName, i);
    if (name.find("depth") != std::string::npos || (i == 0 && output_name_.empty())) output_name_ = name;
  }
}

bool Session::takes_bytes() const { return input_type_ == kUint8; }

std::string Session::name_of(Entry entry, std::size_t index) const {
  char* const text = runtime_.ask<char*>(entry, session_.get(), index, runtime_.allocator());
  std::string name = text;
  runtime_.call(Entry::kAllocatorFree, runtime_.allocator(), text);
  return name;
}

Shape Session::shape_of(void* tensor_info) const {
  Shape shape(runtime_.ask<std::size_t>(Entry::kGetDimensionsCount, tensor_info));
  runtime_.call(Entry::kGetDimensions, tensor_info, shape.data(), shape.size());
  return shape;
}

Tensor Session::run(const Tensor& input) const {
  try {
    return run_unnamed(input);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: the model does not run: {}", path_, error.what()));
  }
}

Tensor Session::run_unnamed(const Tensor& input) const {
  const std::shared_ptr<void> given =
      runtime_.own(runtime_.ask(Entry::kCreateTensorAsOrtValue, runtime_.allocator(), input.shape.data(),
                                input.shape.size(), input_type_),
                   Entry::kReleaseValue);
  with_elements(
      input_type_, runtime_.ask(Entry::kGetTensorMutableData, given.get()), [&]<class Number>(Number* data) {
        std::ranges::transform(input.values, data, [](float value) { return static_cast<Number>(value); });
      });

  void* const no_options = nullptr;
  void* const input_value = given.get();
  const char* const input_name = input_name_.c_str();
  const char* const output_name = output_name_.c_str();
  constexpr std::size_t kOne = 1;
  const std::shared_ptr<void> result =
      runtime_.own(runtime_.ask(Entry::kRun, session_.get(), no_options, &input_name, &input_value, kOne,
                                &output_name, kOne),
                   Entry::kReleaseValue);

  const std::shared_ptr<void> info = runtime_.own(runtime_.ask(Entry::kGetTensorTypeAndShape, result.get()),
                                                  Entry::kReleaseTensorTypeAndShapeInfo);
  Tensor output{.shape = shape_of(info.get())};
  output.values.resize(
      std::accumulate(output.shape.begin(), output.shape.end(), std::size_t{1}, std::multiplies{}));
  with_elements(runtime_.ask<int>(Entry::kGetTensorElementType, info.get()),
                runtime_.ask(Entry::kGetTensorMutableData, result.get()), [&](const auto* data) {
                  std::transform(data, data + output.values.size(), output.values.begin(),
                                 [](auto value) { return static_cast<float>(value); });
                });
  return output;
}

}  // namespace lcdfx::depth::onnx
