#pragma once

#include <string>

// FFmpeg's log quotes URLs, and servers quote stream keys back.
namespace lcdfx::media {

/// From now on, `without_secrets` hides whatever in this URL may be a password or a key. Other paths have
/// none.
void remember_secrets(const std::string& path);

std::string without_secrets(std::string text);

}  // namespace lcdfx::media
