#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace lcdfx::depth {

struct ListedPicture {
  /// The video frame that it belongs to. These rise from 0, and skip where a picture is missing.
  std::int64_t frame = 0;
  std::string path;
};

/// The pictures in a folder, or those that match a pattern such as %04d.png, in the order of their numbers.
/// Nothing if `source` is neither. Throws if there are none, or if a folder holds more than one series.
std::optional<std::vector<ListedPicture>> list_pictures(const std::string& source);

}  // namespace lcdfx::depth
