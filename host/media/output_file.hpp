#pragma once

#include <filesystem>

#include "media/av.hpp"
#include "media/descriptor_io.hpp"
#include "media/locations.hpp"

namespace lcdfx::media {

/// FFmpeg's I/O for writing to a file, a pipe, a device or a URL.
class OutputFile {
 public:
  /// Messages call it `name`.
  OutputFile(const std::string& path, Location location, std::string name);

  [[nodiscard]] AVIOContext* context() const { return direct_ ? direct_->context() : owned_.get(); }
  /// How FFmpeg can open it again.
  [[nodiscard]] const std::string& url() const { return url_; }

  /// Null unless it is a pipe or a device.
  [[nodiscard]] const DescriptorIo* direct() const { return direct_.get(); }

  /// Throws if anything could not be written. Returns how many bytes were.
  std::int64_t close();

 private:
  std::string name_, url_;
  std::unique_ptr<DescriptorIo> direct_;
  std::unique_ptr<AVIOContext, FreeByAddress<avio_closep>> owned_;
};

}  // namespace lcdfx::media
