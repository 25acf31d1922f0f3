#pragma once

#include <linux/videodev2.h>

#include <string>

#include "media/av.hpp"

namespace lcdfx::media {

/// Whether the path is a V4L2 device, or is missing where only one would be.
bool is_video_device(const std::string& path);

/// An open V4L2 device.
class VideoDevice {
 public:
  enum class Role { kCamera, kVirtualCamera };

  /// Throws unless the device can play that role.
  VideoDevice(std::string path, Role role);
  ~VideoDevice();
  VideoDevice(const VideoDevice&) = delete;
  VideoDevice& operator=(const VideoDevice&) = delete;

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] int descriptor() const { return descriptor_; }

  /// An ioctl. False, with errno set, when the driver refuses.
  bool ask(unsigned long request, void* argument) const;

  /// What an errno from this device means to its user.
  [[nodiscard]] Error failure(int error_number) const;

 private:
  std::string path_;
  Role role_;
  int descriptor_;
};

/// None for a compressed format, or one that lcdfx has no use for.
AVPixelFormat pixel_format_of_fourcc(std::uint32_t fourcc);

/// 0 when there is none.
std::uint32_t fourcc_of(AVPixelFormat format);

}  // namespace lcdfx::media
