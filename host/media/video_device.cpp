#include "media/video_device.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <system_error>

namespace lcdfx::media {
namespace {

struct DeviceFormat {
  std::uint32_t fourcc;
  AVPixelFormat pixels;
};

constexpr std::array<DeviceFormat, 8> kDeviceFormats{{{V4L2_PIX_FMT_YUYV, AV_PIX_FMT_YUYV422},
                                                      {V4L2_PIX_FMT_UYVY, AV_PIX_FMT_UYVY422},
                                                      {V4L2_PIX_FMT_NV12, AV_PIX_FMT_NV12},
                                                      {V4L2_PIX_FMT_YUV420, AV_PIX_FMT_YUV420P},
                                                      {V4L2_PIX_FMT_RGB24, AV_PIX_FMT_RGB24},
                                                      {V4L2_PIX_FMT_BGR24, AV_PIX_FMT_BGR24},
                                                      {V4L2_PIX_FMT_GREY, AV_PIX_FMT_GRAY8},
                                                      {V4L2_PIX_FMT_Z16, AV_PIX_FMT_GRAY16LE}}};

}  // namespace

bool is_video_device(const std::string& path) {
  constexpr unsigned kVideoMajor = 81;
  struct stat status {};
  if (stat(path.c_str(), &status) != 0)
    return path.starts_with("/dev/video") || path.starts_with("/dev/v4l/");
  return S_ISCHR(status.st_mode) && major(status.st_rdev) == kVideoMajor;
}

VideoDevice::VideoDevice(std::string path, Role role)
    : path_(std::move(path)), role_(role), descriptor_(open(path_.c_str(), O_RDWR | O_CLOEXEC)) {
  if (descriptor_ < 0) throw failure(errno);
  v4l2_capability can{};
  ask(VIDIOC_QUERYCAP, &can);
  const std::uint32_t own =
      (can.capabilities & V4L2_CAP_DEVICE_CAPS) != 0 ? can.device_caps : can.capabilities;
  if ((own & (role == Role::kCamera ? V4L2_CAP_VIDEO_CAPTURE : V4L2_CAP_VIDEO_OUTPUT)) != 0) return;
  close(descriptor_);
  throw Error(path_ + (role == Role::kCamera
                           ? ": gives no pictures; a camera often has two devices, so try the one before it"
                           : ": takes no pictures; name a v4l2loopback device that nothing else writes to"));
}

VideoDevice::~VideoDevice() { close(descriptor_); }

bool VideoDevice::ask(unsigned long request, void* argument) const {
  int status = 0;
  while ((status = ioctl(descriptor_, request, argument)) < 0 && errno == EINTR) {
  }
  return status >= 0;
}

Error VideoDevice::failure(int error_number) const {
  const bool camera = role_ == Role::kCamera;
  const auto cause = [&]() -> std::string {
    switch (error_number) {
      case ENOENT:
        return camera
                   ? "no such camera; plug it in, or see `v4l2-ctl --list-devices`"
                   : "no such device; make one with `sudo modprobe v4l2loopback exclusive_caps=1 video_nr=N`";
      case EACCES:
      case EPERM: return "permission denied; join the group 'video' and log in again";
      case EBUSY: return "in use by another program; close that one first";
      case ENODEV:
      case ENXIO: return camera ? "the camera was unplugged" : "the device was removed";
      case ENOSPC: return "its USB port lacks the bandwidth; try another port, or a smaller --camera-size";
      default: return std::generic_category().message(error_number);
    }
  };
  return Error(fmt::format("{}: {}", path_, cause()));
}

AVPixelFormat pixel_format_of_fourcc(std::uint32_t fourcc) {
  const auto* found = std::ranges::find(kDeviceFormats, fourcc, &DeviceFormat::fourcc);
  return found != kDeviceFormats.end() ? found->pixels : AV_PIX_FMT_NONE;
}

std::uint32_t fourcc_of(AVPixelFormat format) {
  const auto* found = std::ranges::find(kDeviceFormats, format, &DeviceFormat::pixels);
  return found != kDeviceFormats.end() ? found->fourcc : 0;
}

}  // namespace lcdfx::media
