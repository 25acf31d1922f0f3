#pragma once

#include "effect/arithmetic.hpp"

namespace lcdfx::effect {

/// Stirs a value into a key. Noise has no state, so threads and segments cannot change it.
LCDFX_PORTABLE std::uint32_t hash(std::uint32_t key, int value) {
  std::uint32_t h = key + static_cast<std::uint32_t>(value) * 0x9e3779b1U;
  h = (h ^ (h >> 16)) * 0x85ebca6bU;
  h = (h ^ (h >> 13)) * 0xc2b2ae35U;
  return h ^ (h >> 16);
}

/// Ten bits of a hash as a number in 0..1. One hash has parts 0, 1 and 2.
LCDFX_PORTABLE float uniform(std::uint32_t hashed, int part) {
  return (to_float(static_cast<int>((hashed >> (10 * part)) & 1023U)) + 0.5F) / 1024;
}

}  // namespace lcdfx::effect
