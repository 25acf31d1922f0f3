#include "support/pipe.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <system_error>
#include <utility>

namespace lcdfx::test {

Pipe::Pipe() {
  if (pipe2(ends_.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category());
}

Pipe::~Pipe() {
  close_reading_end();
  close_writing_end();
}

void Pipe::close_reading_end() {
  if (ends_[0] >= 0) close(std::exchange(ends_[0], -1));
}

void Pipe::close_writing_end() {
  if (ends_[1] >= 0) close(std::exchange(ends_[1], -1));
}

void Pipe::write(std::string_view bytes) const {
  for (ssize_t count = 0; !bytes.empty() && (count = ::write(ends_[1], bytes.data(), bytes.size())) > 0;)
    bytes.remove_prefix(count);
}

std::string Pipe::read(std::size_t bytes) const {
  constexpr int kForeverMs = 30'000;
  std::string got(bytes, '\0');
  std::size_t done = 0;
  pollfd readable{ends_[0], POLLIN, 0};
  for (ssize_t count = 0; done < bytes && poll(&readable, 1, kForeverMs) > 0 &&
                          (count = ::read(ends_[0], &got[done], bytes - done)) > 0;) {
    done += count;
  }
  got.resize(done);
  return got;
}

std::string Pipe::read_line() const {
  std::string line;
  for (std::string letter; !(letter = read(1)).empty() && letter != "\n";) line += letter;
  return line;
}

}  // namespace lcdfx::test
