#include "cuda/ferry.hpp"

#include <algorithm>
#include <utility>

#include "effect/samples.hpp"

namespace lcdfx::cuda {
namespace {

constexpr std::size_t kRowAlignment = 128;

bool is_pinned(const void* memory) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, memory), "looking at host memory");
  return attributes.type == cudaMemoryTypeHost;
}

}  // namespace

Frame Ferry::room_for(const Frame& frame, cudaStream_t stream) {
  for (int i = 0; i < 4; ++i) {
    const effect::PlaneExtent extent = effect::plane_extent(frame, i);
    planes_[i] = {frame.planes[i], frame.stride_bytes[i], static_cast<std::size_t>(extent.row_bytes),
                  extent.rows};
  }
  lay_out(stream);
  Frame copy = frame;
  copy.memory = Memory::kDevice;
  for (int i = 0; i < 4; ++i) {
    copy.planes[i] = device_ + planes_[i].offset;
    copy.stride_bytes[i] = static_cast<std::ptrdiff_t>(planes_[i].stride);
  }
  return copy;
}

Frame Ferry::upload(const Frame& frame, cudaStream_t stream) {
  const Frame copy = room_for(frame, stream);
  queue_copy(cudaMemcpyHostToDevice, stream);
  return copy;
}

DepthMap Ferry::upload(const DepthMap& map, cudaStream_t stream) {
  const std::size_t row_bytes = effect::row_bytes_of(map);
  planes_ = {{{const_cast<std::uint8_t*>(map.data), map.stride_bytes, row_bytes, map.height}}};
  lay_out(stream);
  queue_copy(cudaMemcpyHostToDevice, stream);
  DepthMap copy = map;
  copy.data = device_;
  copy.stride_bytes = static_cast<std::ptrdiff_t>(planes_[0].stride);
  copy.memory = Memory::kDevice;
  return copy;
}

void Ferry::download(cudaStream_t stream) {
  queue_copy(cudaMemcpyDeviceToHost, stream);
  downloading_ = true;
}

void Ferry::finish_download() {
  if (std::exchange(downloading_, false) && staging_ != nullptr) copy_through_host(cudaMemcpyDeviceToHost);
}

void Ferry::lay_out(cudaStream_t stream) {
  bytes_ = 0;
  for (Plane& plane : planes_) {
    plane.offset = bytes_;
    plane.stride = (plane.row_bytes + kRowAlignment - 1) / kRowAlignment * kRowAlignment;
    bytes_ += plane.stride * plane.rows;
  }
  device_ = device_buffer_.reserve(bytes_, stream);
  const bool direct = std::all_of(planes_.begin(), planes_.end(), [](const Plane& plane) {
    return plane.rows == 0 || (plane.host_stride > 0 && is_pinned(plane.host));
  });
  staging_ = direct ? nullptr : pinned_buffer_.reserve(bytes_, stream);
}

void Ferry::queue_copy(cudaMemcpyKind direction, cudaStream_t stream) {
  const bool up = direction == cudaMemcpyHostToDevice;
  if (staging_ != nullptr) {
    if (up) copy_through_host(direction);
    return check(cudaMemcpyAsync(up ? device_ : staging_, up ? staging_ : device_, bytes_, direction, stream),
                 "copying a frame");
  }
  for (const Plane& plane : planes_) {
    if (plane.rows == 0) continue;
    std::uint8_t* device = device_ + plane.offset;
    check(up ? cudaMemcpy2DAsync(device, plane.stride, plane.host, plane.host_stride, plane.row_bytes,
                                 plane.rows, direction, stream)
             : cudaMemcpy2DAsync(plane.host, plane.host_stride, device, plane.stride, plane.row_bytes,
                                 plane.rows, direction, stream),
          "copying a frame");
  }
}

void Ferry::copy_through_host(cudaMemcpyKind direction) const {
  const bool up = direction == cudaMemcpyHostToDevice;
  for (const Plane& plane : planes_) {
    for (int row = 0; row < plane.rows; ++row) {
      std::uint8_t* host = plane.host + row * plane.host_stride;
      std::uint8_t* staged = staging_ + plane.offset + row * plane.stride;
      std::memcpy(up ? staged : host, up ? host : staged, plane.row_bytes);
    }
  }
}

}  // namespace lcdfx::cuda
