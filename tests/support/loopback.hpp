#pragma once

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <string>
#include <system_error>

namespace lcdfx::test {

/// A port on loopback that is this test's own while it lives. Nothing listens on it until `listen`.
class LoopbackPort {
 public:
  explicit LoopbackPort(int type) : socket_(socket(AF_INET, type | SOCK_CLOEXEC, 0)) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    if (bind(socket_, generic, size) != 0 || getsockname(socket_, generic, &size) != 0)
      throw std::system_error(errno, std::generic_category());
    place_ = "127.0.0.1:" + std::to_string(ntohs(address.sin_port));
  }
  ~LoopbackPort() { close(socket_); }
  LoopbackPort(const LoopbackPort&) = delete;
  LoopbackPort& operator=(const LoopbackPort&) = delete;

  void listen() const {
    if (::listen(socket_, SOMAXCONN) != 0) throw std::system_error(errno, std::generic_category());
  }

  [[nodiscard]] int descriptor() const { return socket_; }
  [[nodiscard]] const std::string& place() const { return place_; }

 private:
  int socket_;
  std::string place_;
};

}  // namespace lcdfx::test
