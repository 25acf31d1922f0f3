#pragma once

#include <array>

#include "cuda/resources.hpp"

namespace lcdfx::cuda {

/// Carries one frame or depth map at a time between the host and a copy on the GPU. Memory that is not
/// pinned goes through a pinned buffer, which makes the copy several times faster and lets it overlap.
class Ferry {
 public:
  /// Each returns the same picture as it lies on the GPU. The uploads queue the copy.
  Frame upload(const Frame& frame, cudaStream_t stream);
  DepthMap upload(const DepthMap& map, cudaStream_t stream);
  Frame room_for(const Frame& frame, cudaStream_t stream);

  /// Queues the copy back to the frame that room was last made for.
  void download(cudaStream_t stream);

  /// Once that copy is done.
  void finish_download();

 private:
  struct Plane {
    std::uint8_t* host = nullptr;
    std::ptrdiff_t host_stride = 0;
    std::size_t row_bytes = 0;
    int rows = 0;
    /// On the GPU and in the pinned buffer.
    std::size_t offset = 0;
    std::size_t stride = 0;
  };

  void lay_out(cudaStream_t stream);
  void queue_copy(cudaMemcpyKind direction, cudaStream_t stream);
  void copy_through_host(cudaMemcpyKind direction) const;

  std::array<Plane, 4> planes_;
  std::size_t bytes_ = 0;
  GrowingBuffer device_buffer_{Memory::kDevice};
  GrowingBuffer pinned_buffer_{Memory::kHost};
  std::uint8_t* device_ = nullptr;
  /// Null when the host's own memory is pinned.
  std::uint8_t* staging_ = nullptr;
  bool downloading_ = false;
};

}  // namespace lcdfx::cuda
