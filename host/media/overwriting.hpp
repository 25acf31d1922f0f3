#pragma once

#include "media/av.hpp"

namespace lcdfx::media {

/// Throws a usage Error if the output is one of these inputs or a part of a playlist, under any name.
void refuse_overwriting(const std::vector<std::string>& inputs, const OutputSettings& output);

}  // namespace lcdfx::media
