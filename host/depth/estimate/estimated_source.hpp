#pragma once

#include "depth/store.hpp"

namespace lcdfx::depth {

/// Depth that a model estimates from the video's own pictures.
std::unique_ptr<Source> open_estimated_source(const Request& request, const DownloadProgress& progress);

}  // namespace lcdfx::depth
