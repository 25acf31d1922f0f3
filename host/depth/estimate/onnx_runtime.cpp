#include "depth/estimate/onnx_runtime.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <vector>

#include "lcdfx/error.hpp"

namespace lcdfx::depth::onnx {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLibraryName = "libonnxruntime.so";
/// That of ONNX Runtime 1.10. Later releases all serve it.
constexpr std::uint32_t kApiVersion = 10;

/// Where the build and the installation put the library, seen from the program and from a shared lcdfx.
std::vector<fs::path> own_copies() {
  std::error_code missing;
  std::vector<fs::path> folders{fs::read_symlink("/proc/self/exe", missing).parent_path()};
  if (Dl_info module{}; dladdr(&kApiVersion, &module) != 0 && fs::path(module.dli_fname).is_absolute())
    folders.push_back(fs::path(module.dli_fname).parent_path());
  std::vector<fs::path> copies;
  for (const fs::path& folder : folders) {
    for (const char* place :
         {"onnxruntime", "../onnxruntime", "lcdfx/onnxruntime", "../" LCDFX_ONNXRUNTIME_FOLDER}) {
      // The library looks for its CUDA provider beside the name that it was opened by.
      if (const fs::path copy = fs::canonical(folder / place / kLibraryName, missing); !missing)
        copies.push_back(copy);
    }
  }
  return copies;
}

void* open_library() {
  // Microsoft's builds report to Microsoft as soon as they start, unless this is set before.
  setenv("ORT_DISABLE_TELEMETRY", "1", 0);
  const auto open = [](const fs::path& name) { return dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL); };
  if (const char* named = std::getenv("LCDFX_ONNXRUNTIME"); named != nullptr && *named != '\0') {
    if (void* library = open(named)) return library;
    throw Error(fmt::format("LCDFX_ONNXRUNTIME: {}", dlerror()));
  }
  if (const std::vector<fs::path> copies = own_copies(); !copies.empty()) {
    if (void* library = open(copies.front())) return library;
    throw Error(fmt::format("--depth auto: {}", dlerror()));
  }
  for (const char* name : {"libonnxruntime.so.1", kLibraryName}) {
    if (void* library = open(name)) return library;
  }
  throw Error(
      "--depth auto: needs ONNX Runtime, which is not installed; run samples/setup/onnxruntime.sh and build "
      "again, or set LCDFX_ONNXRUNTIME to the path of a libonnxruntime.so");
}

}  // namespace

const Runtime& Runtime::get() {
  static const Runtime kRuntime;
  return kRuntime;
}

Runtime::Runtime() : library_(open_library()) {
  struct ApiBase {
    const Function* (*table)(std::uint32_t version);
  };
  const auto base = reinterpret_cast<const ApiBase* (*)()>(dlsym(library_, "OrtGetApiBase"));
  table_ = base == nullptr ? nullptr : base()->table(kApiVersion);
  if (table_ == nullptr) throw Error("--depth auto: the library found is not ONNX Runtime 1.10 or later");
  constexpr int kLogOnlyFatal = 4;
  environment_ = ask(Entry::kCreateEnv, kLogOnlyFatal, "lcdfx");
  call(Entry::kDisableTelemetryEvents, environment_);
  allocator_ = ask(Entry::kGetAllocatorWithDefaultOptions);
}

void Runtime::check(void* status) const {
  if (status == nullptr) return;
  const std::shared_ptr<void> owned = own(status, Entry::kReleaseStatus);
  std::string message = invoke<const char*>(Entry::kGetErrorMessage, status);
  std::ranges::replace(message, '\n', ' ');
  throw Error(message.substr(0, message.find_last_not_of(' ') + 1));
}

bool Runtime::add_cuda_provider(void* session_options, int gpu) const {
  const auto add = reinterpret_cast<void* (*)(void*, int)>(
      dlsym(library_, "OrtSessionOptionsAppendExecutionProvider_CUDA"));
  if (add != nullptr) check(add(session_options, gpu));
  return add != nullptr;
}

}  // namespace lcdfx::depth::onnx
