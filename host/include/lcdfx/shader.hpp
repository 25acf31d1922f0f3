#pragma once

#include <memory>

#include "lcdfx/frame.hpp"
#include "lcdfx/job.hpp"

struct CUstream_st;

namespace lcdfx {
#pragma GCC visibility push(default)

/// Draws the effect on frames that the caller holds: one stream of them, from one thread at a time.
class Shader {
 public:
  /// On the CPU, with all its cores unless `threads` says otherwise. Frames must be in host memory.
  static Shader on_cpu(const Look& look, int threads = 0);

  /// On the calling thread's current GPU, in the order of `stream`, which is a cudaStream_t. Frames and
  /// depth maps may be in either memory. Throws Error when there is no GPU.
  static Shader on_cuda(const Look& look, CUstream_st* stream = nullptr);

  Shader(Shader&&) noexcept;
  Shader& operator=(Shader&&) noexcept;
  ~Shader();

  /// Applies from the next frame on.
  void set_look(const Look& look);

  /// `target` has the size of `source`, in any format, and is other memory. `seconds` drives everything
  /// that moves; when it goes back, automatic gain starts afresh.
  ///
  /// If all the memory is on the GPU, this only queues work on the stream. Otherwise it returns when done.
  void shade(const Frame& source, const Frame& target, double seconds = 0, const DepthMap& depth = {});

 private:
  struct State;
  explicit Shader(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

#pragma GCC visibility pop
}  // namespace lcdfx
