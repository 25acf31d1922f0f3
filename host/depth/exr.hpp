#pragma once

#include "depth/planes.hpp"

namespace lcdfx::depth {

struct ExrDepth {
  /// Floats, as large as the picture's display window. NaN where the file has no data.
  media::FramePtr frame;
  std::string channel;
};

/// Reads the channel whose name says depth, or else the first. FFmpeg reads only colour channels.
ExrDepth read_exr_depth(const std::string& path);

}  // namespace lcdfx::depth
