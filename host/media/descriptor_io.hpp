#pragma once

#include "media/av.hpp"
#include "media/versions.hpp"

namespace lcdfx::media {

/// FFmpeg's buffered I/O on a pipe or a device. Unlike FFmpeg's own, a read that waits for a silent writer
/// can be given up, and writing to a closed pipe raises no signal in the host program.
class DescriptorIo {
 public:
  enum class Direction { kRead, kWrite };

  /// "-" is standard input or output.
  DescriptorIo(const std::string& path, Direction direction, StopRequested stop);
  ~DescriptorIo();
  DescriptorIo(const DescriptorIo&) = delete;
  DescriptorIo& operator=(const DescriptorIo&) = delete;

  [[nodiscard]] AVIOContext* context() const { return context_; }

  /// Lets a pipe hold only about this much. What waits in it for a slow reader is delay.
  void limit_pipe(int bytes) const;

 private:
  static int read(void* self, std::uint8_t* bytes, int size);
  static int write(void* self, WrittenBytes bytes, int size);

  int descriptor_;
  StopRequested stop_;
  AVIOContext* context_ = nullptr;
};

}  // namespace lcdfx::media
