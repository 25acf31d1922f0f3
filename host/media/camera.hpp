#pragma once

#include <optional>
#include <vector>

#include "media/video_device.hpp"

namespace lcdfx::media {

struct CameraMode {
  /// FFmpeg's name for the pixel format, or for the codec.
  std::string format;
  Size size;
  /// 0 where the camera does not say.
  double frames_per_second = 0;

  bool operator==(const CameraMode&) const = default;
};

/// What the user asked of a camera. The rest is lcdfx's to choose.
struct CameraWish {
  std::string format;
  std::optional<Size> size;
  std::optional<double> frames_per_second;
};

bool is_camera(const InputSettings& input);

/// The largest picture up to 1080p that moves smoothly, at its best rate up to 60, and raw unless MJPEG is
/// faster. Throws a usage Error that lists what there is when nothing meets the wish.
CameraMode best_camera_mode(std::vector<CameraMode> modes, const CameraWish& wish, const std::string& name);

/// What libavdevice leaves to its user: choosing a mode, the colours, and saying what went wrong.
class Camera {
 public:
  explicit Camera(const InputSettings& input) : device_(input.path, VideoDevice::Role::kCamera) {}

  /// The input's options for libavdevice, with those of the best mode.
  [[nodiscard]] Dictionary options_for(const InputSettings& input) const;

  /// Once the camera runs. Without tags, HD frames would pass for BT.709, which few webcams' are.
  void tag_colours(AVCodecParameters& video) const;

  /// Throws for a status of libavdevice that has a cause particular to cameras.
  void explain(int status) const;

 private:
  [[nodiscard]] std::vector<CameraMode> modes(const CameraWish& wish) const;
  [[nodiscard]] std::vector<Size> sizes(std::uint32_t fourcc, const CameraWish& wish) const;
  [[nodiscard]] std::vector<double> rates(std::uint32_t fourcc, Size size, const CameraWish& wish) const;

  VideoDevice device_;
};

}  // namespace lcdfx::media
