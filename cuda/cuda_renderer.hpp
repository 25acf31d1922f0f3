#pragma once

#include <optional>
#include <vector>

#include "backend/backend.hpp"
#include "cuda/ferry.hpp"
#include "effect/planner.hpp"

namespace lcdfx::cuda {

/// Draws on one stream. Frames in host memory come and go on two more, so that one frame's copies overlap
/// another's kernels.
class CudaRenderer final : public Renderer {
 public:
  /// Without `callers_stream` it makes its own. `gpu` must be current.
  CudaRenderer(int gpu, std::optional<cudaStream_t> callers_stream);

  Ticket submit(const effect::PlannedFrame& frame) override;
  void wait(Ticket ticket) override;
  AVBufferRef* open_codec_device() override;
  void copy_local(std::uint8_t* to, const std::uint8_t* from, std::size_t bytes) override;
  double time_seconds(const std::function<void()>& work) override;

 private:
  /// What one frame in flight needs for itself.
  struct Slot {
    Ferry source, depth, target;
    Event uploaded = make_event();
    Event drawn = make_event();
    Event done = make_event();
  };

  struct UploadedLayout {
    std::shared_ptr<const effect::Layout> layout;
    GrowingBuffer memory;
    effect::LayoutTables tables{};
  };

  effect::LayoutTables tables_on_gpu(const std::shared_ptr<const effect::Layout>& layout);
  void run_kernels(const effect::FramePlan& plan);

  int gpu_;
  Stream own_stream_;
  cudaStream_t stream_;
  Stream upload_stream_ = make_stream();
  Stream download_stream_ = make_stream();
  std::array<Slot, kInFlight> slots_;
  Ticket next_ticket_ = 0;
  std::vector<UploadedLayout> layouts_;
  GrowingBuffer sampled_, toned_, halo_, grey_history_;
  /// Nobody waits for single frames while they are timed, or on the caller's stream unless they travel.
  bool marks_every_frame_;
};

}  // namespace lcdfx::cuda
