#pragma once

#include <functional>

#include "lcdfx/error.hpp"

namespace lcdfx::test {

/// The message of the Error that `attempt` throws.
inline std::string failure_of(const std::function<void()>& attempt) {
  try {
    attempt();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace lcdfx::test
