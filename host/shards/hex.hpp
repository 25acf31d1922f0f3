#pragma once

#include <fmt/core.h>

#include <charconv>
#include <string>
#include <string_view>

// Any bytes as plain text.
namespace lcdfx::shards {

template <class Bytes>
std::string to_hex(const Bytes& bytes) {
  std::string hex;
  for (const auto byte : bytes) hex += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  return hex;
}

inline std::string from_hex(std::string_view hex) {
  std::string bytes;
  for (; hex.size() >= 2; hex.remove_prefix(2)) {
    unsigned char byte = 0;
    std::from_chars(hex.data(), hex.data() + 2, byte, 16);
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

}  // namespace lcdfx::shards
