#pragma once

#include <memory>
#include <string>

// ONNX Runtime's C interface, loaded on first use. It is a table of functions to which releases only append.
// Microsoft's packages on PyPI hold the library but no header, so the entries in use are listed here.
namespace lcdfx::depth::onnx {

/// Each entry's place in the table. The names and parameters are those of OrtApi in onnxruntime_c_api.h.
enum class Entry {
  kGetErrorMessage = 2,
  kCreateEnv = 3,
  kDisableTelemetryEvents = 6,
  kCreateSession = 7,
  kRun = 9,
  kCreateSessionOptions = 10,
  kSetIntraOpNumThreads = 24,
  kSessionGetInputCount = 30,
  kSessionGetOutputCount = 31,
  kSessionGetInputTypeInfo = 33,
  kSessionGetInputName = 36,
  kSessionGetOutputName = 37,
  kCreateTensorAsOrtValue = 48,
  kGetTensorMutableData = 51,
  kCastTypeInfoToTensorInfo = 55,
  kGetTensorElementType = 60,
  kGetDimensionsCount = 61,
  kGetDimensions = 62,
  kGetTensorTypeAndShape = 65,
  kAllocatorFree = 76,
  kGetAllocatorWithDefaultOptions = 78,
  kReleaseStatus = 93,
  kReleaseSession = 95,
  kReleaseValue = 96,
  kReleaseTypeInfo = 98,
  kReleaseTensorTypeAndShapeInfo = 99,
  kReleaseSessionOptions = 100,
  kAddSessionConfigEntry = 130,
};

class Runtime {
 public:
  /// Throws an Error that says how to add the library if there is none.
  static const Runtime& get();

  /// For an entry that returns a status. Throws an Error with its message.
  template <class... Arguments>
  void call(Entry entry, Arguments... arguments) const {
    check(invoke<void*>(entry, arguments...));
  }

  /// For an entry whose last parameter takes its result.
  template <class Result = void*, class... Arguments>
  [[nodiscard]] Result ask(Entry entry, Arguments... arguments) const {
    Result result{};
    call(entry, arguments..., &result);
    return result;
  }

  [[nodiscard]] std::shared_ptr<void> own(void* object, Entry release) const {
    return {object, [this, release](void* owned) { invoke<void>(release, owned); }};
  }

  [[nodiscard]] void* environment() const { return environment_; }
  [[nodiscard]] void* allocator() const { return allocator_; }

  /// False if this build of the library has no CUDA provider. Throws if it has one that does not start.
  bool add_cuda_provider(void* session_options, int gpu) const;

 private:
  using Function = void (*)();

  Runtime();
  void check(void* status) const;

  template <class Result, class... Arguments>
  Result invoke(Entry entry, Arguments... arguments) const {
    return reinterpret_cast<Result (*)(Arguments...)>(table_[static_cast<int>(entry)])(arguments...);
  }

  /// Neither this nor the environment is ever let go: the library's own statics would outlive them.
  void* library_;
  const Function* table_ = nullptr;
  void* environment_ = nullptr;
  void* allocator_ = nullptr;
};

}  // namespace lcdfx::depth::onnx
