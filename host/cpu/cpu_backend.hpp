#pragma once

#include <memory>
#include <vector>

#include "backend/backend.hpp"

namespace lcdfx::cpu {

enum class VectorLevel { kBaseline, kAvx2, kAvx512 };

/// The levels that this processor runs, the best one last.
std::vector<VectorLevel> supported_levels();

const char* level_name(VectorLevel level);

std::unique_ptr<Backend> open_backend(VectorLevel level = supported_levels().back());

}  // namespace lcdfx::cpu
