#include "media/descriptor_io.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

namespace lcdfx::media {
namespace {

/// Large enough that a raw frame passes in a few calls, and what Linux lets any user give a pipe.
constexpr int kPipeBytes = 1 << 20;

/// Blocks SIGPIPE on this thread while it lives, and discards one that was raised meanwhile.
class NoPipeSignal {
 public:
  NoPipeSignal() {
    sigemptyset(&pipe_);
    sigaddset(&pipe_, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &pipe_, &before_);
  }
  ~NoPipeSignal() {
    const timespec no_wait{};
    sigtimedwait(&pipe_, nullptr, &no_wait);
    pthread_sigmask(SIG_SETMASK, &before_, nullptr);
  }

 private:
  sigset_t pipe_{}, before_{};
};

int open_descriptor(const std::string& path, bool writes) {
  if (path == "-") return fcntl(writes ? STDOUT_FILENO : STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
  // Without O_NONBLOCK, opening a named pipe would wait for its writer, and could not be given up.
  return open(path.c_str(), O_CLOEXEC | (writes ? O_WRONLY : O_RDONLY | O_NONBLOCK));
}

}  // namespace

DescriptorIo::DescriptorIo(const std::string& path, Direction direction, StopRequested stop)
    : descriptor_(open_descriptor(path, direction == Direction::kWrite)), stop_(std::move(stop)) {
  if (descriptor_ < 0) check(AVERROR(errno), path);
  fcntl(descriptor_, F_SETPIPE_SZ, kPipeBytes);
  const bool writes = direction == Direction::kWrite;
  // Large reads go straight to their packet, past a buffer that is smaller than they are. Writes go in pieces
  // of a quarter of the pipe, so that its reader takes one while the next is copied.
  const int buffer_bytes = writes ? kPipeBytes / 4 : 1 << 15;
  auto* buffer = static_cast<std::uint8_t*>(allocated(av_malloc(buffer_bytes)));
  context_ = allocated(avio_alloc_context(buffer, buffer_bytes, static_cast<int>(writes), this,
                                          writes ? nullptr : read, writes ? write : nullptr, nullptr));
}

DescriptorIo::~DescriptorIo() {
  av_freep(&context_->buffer);
  avio_context_free(&context_);
  close(descriptor_);
}

void DescriptorIo::limit_pipe(int bytes) const {
  fcntl(descriptor_, F_SETPIPE_SZ, std::min(bytes, kPipeBytes));
}

int DescriptorIo::read(void* self, std::uint8_t* bytes, int size) {
  constexpr int kPatienceMs = 50;
  const auto& io = *static_cast<DescriptorIo*>(self);
  while (!io.stop_ || !io.stop_()) {
    pollfd readable{io.descriptor_, POLLIN, 0};
    if (poll(&readable, 1, kPatienceMs) <= 0) continue;
    const ssize_t count = ::read(io.descriptor_, bytes, size);
    if (count >= 0) return count == 0 ? AVERROR_EOF : static_cast<int>(count);
    if (errno != EINTR && errno != EAGAIN) return AVERROR(errno);
  }
  return AVERROR_EXIT;
}

int DescriptorIo::write(void* self, WrittenBytes bytes, int size) {
  const auto& io = *static_cast<DescriptorIo*>(self);
  const NoPipeSignal quiet;
  for (int done = 0; done < size;) {
    const ssize_t count = ::write(io.descriptor_, bytes + done, size - done);
    if (count >= 0) {
      done += static_cast<int>(count);
    } else if (errno == EAGAIN) {
      pollfd writable{io.descriptor_, POLLOUT, 0};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return AVERROR(errno);
    }
  }
  return size;
}

}  // namespace lcdfx::media
