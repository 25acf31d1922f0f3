#include "media/camera.hpp"

extern "C" {
#include <libavutil/parseutils.h>
}

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace lcdfx::media {
namespace {

constexpr Size kLargestUsualCamera{1920, 1080};
constexpr double kFastestUsualCamera = 60;
constexpr double kSmoothCameraRate = 24;

/// Greater is better.
auto merit_of(const CameraMode& mode) {
  const auto up_to = [](double value, double most) { return value <= most ? value : -value; };
  const double rate = std::round(mode.frames_per_second);
  const bool grey = mode.format.starts_with("gray");
  // H.264 from a webcam lags, and JPEG takes time to decode.
  return std::tuple(!grey, std::min(rate, kSmoothCameraRate), mode.format != "h264",
                    up_to(1.0 * mode.size.width * mode.size.height,
                          1.0 * kLargestUsualCamera.width * kLargestUsualCamera.height),
                    up_to(rate, kFastestUsualCamera), mode.format != "mjpeg");
}

/// Keeps the modes in which one property reads as wanted.
void keep_modes_with(std::vector<CameraMode>& modes, const std::string& wanted, const std::string& name,
                     const std::function<std::string(const CameraMode&)>& property) {
  std::vector<std::string> offered;
  for (const CameraMode& mode : modes) {
    if (std::ranges::count(offered, property(mode)) == 0) offered.push_back(property(mode));
  }
  std::erase_if(modes, [&](const CameraMode& mode) { return property(mode) != wanted; });
  if (modes.empty())
    throw Error::usage(fmt::format("{}: does not offer {}, only {}", name, wanted, fmt::join(offered, ", ")));
}

std::string camera_size_text(Size size) { return fmt::format("{}x{}", size.width, size.height); }

/// FFmpeg's own options count as wishes too.
CameraWish wish_of(const InputSettings& input) {
  CameraWish wish{.size = input.camera_size, .frames_per_second = input.camera_rate};
  for (const auto& [key, value] : input.options) {
    Size size;
    AVRational rate{};
    if (key == "input_format" || key == "pixel_format") wish.format = value;
    if (key == "video_size" && av_parse_video_size(&size.width, &size.height, value.c_str()) >= 0)
      wish.size = size;
    if (key == "framerate" && av_parse_video_rate(&rate, value.c_str()) >= 0)
      wish.frames_per_second = av_q2d(rate);
  }
  return wish;
}

std::string camera_format_name(std::uint32_t fourcc) {
  if (fourcc == V4L2_PIX_FMT_MJPEG || fourcc == V4L2_PIX_FMT_JPEG) return "mjpeg";
  if (fourcc == V4L2_PIX_FMT_H264) return "h264";
  const char* name = av_get_pix_fmt_name(pixel_format_of_fourcc(fourcc));
  return name != nullptr ? name : "";
}

}  // namespace

bool is_camera(const InputSettings& input) {
  return (input.format.empty() || input.format == "v4l2" || input.format == "video4linux2") &&
         is_video_device(input.path);
}

CameraMode best_camera_mode(std::vector<CameraMode> modes, const CameraWish& wish, const std::string& name) {
  if (!wish.format.empty()) keep_modes_with(modes, wish.format, name, &CameraMode::format);
  if (wish.size) {
    keep_modes_with(modes, camera_size_text(*wish.size), name,
                    [](const CameraMode& mode) { return camera_size_text(mode.size); });
  }
  if (const std::optional<double> wanted = wish.frames_per_second) {
    // 29.97 passes for 30, and a camera that names no rates may have any.
    const auto text = [&](double rate) {
      return fmt::format("{:.4g} fps", rate == 0 || std::abs(rate / *wanted - 1) < 0.01 ? *wanted : rate);
    };
    keep_modes_with(modes, text(*wanted), wish.size ? name + " at " + camera_size_text(*wish.size) : name,
                    [&](const CameraMode& mode) { return text(mode.frames_per_second); });
  }
  return *std::ranges::max_element(modes, {}, merit_of);
}

Dictionary Camera::options_for(const InputSettings& input) const {
  const CameraWish wish = wish_of(input);
  CameraMode mode{.size = wish.size.value_or(Size{})};
  const std::vector<CameraMode> offered = modes(wish);
  // A capture card lists no sizes, and takes its signal's. The user may know a format that lcdfx does not.
  if (!offered.empty() &&
      (wish.format.empty() || std::ranges::count(offered, wish.format, &CameraMode::format) > 0))
    mode = best_camera_mode(offered, wish, device_.path());
  if (mode.frames_per_second == 0) mode.frames_per_second = wish.frames_per_second.value_or(0);

  Dictionary options = input.options;
  if (wish.format.empty() && !mode.format.empty()) options.emplace("input_format", mode.format);
  if (mode.size.width > 0) options.emplace("video_size", camera_size_text(mode.size));
  if (mode.frames_per_second > 0) options.emplace("framerate", fmt::format("{}", mode.frames_per_second));
  return options;
}

std::vector<CameraMode> Camera::modes(const CameraWish& wish) const {
  std::vector<CameraMode> all;
  for (v4l2_fmtdesc entry{.type = V4L2_BUF_TYPE_VIDEO_CAPTURE}; device_.ask(VIDIOC_ENUM_FMT, &entry);
       ++entry.index) {
    const std::string format = camera_format_name(entry.pixelformat);
    if (format.empty()) continue;
    for (const Size size : sizes(entry.pixelformat, wish)) {
      for (const double rate : rates(entry.pixelformat, size, wish)) all.push_back({format, size, rate});
    }
  }
  return all;
}

std::vector<Size> Camera::sizes(std::uint32_t fourcc, const CameraWish& wish) const {
  std::vector<Size> all;
  for (v4l2_frmsizeenum entry{.pixel_format = fourcc}; device_.ask(VIDIOC_ENUM_FRAMESIZES, &entry);
       ++entry.index) {
    if (entry.type == V4L2_FRMSIZE_TYPE_DISCRETE) {
      all.push_back({static_cast<int>(entry.discrete.width), static_cast<int>(entry.discrete.height)});
      continue;
    }
    const auto within = [](std::uint32_t side, std::uint32_t least, std::uint32_t most) {
      return static_cast<int>(std::max(least, std::min(side, most)));
    };
    const Size wanted = wish.size.value_or(kLargestUsualCamera);
    return {{within(wanted.width, entry.stepwise.min_width, entry.stepwise.max_width),
             within(wanted.height, entry.stepwise.min_height, entry.stepwise.max_height)}};
  }
  return all;
}

std::vector<double> Camera::rates(std::uint32_t fourcc, Size size, const CameraWish& wish) const {
  const auto rate_of = [](v4l2_fract period) {
    return 1.0 * period.denominator / std::max(1U, period.numerator);
  };
  std::vector<double> all;
  v4l2_frmivalenum entry{.pixel_format = fourcc,
                         .width = static_cast<std::uint32_t>(size.width),
                         .height = static_cast<std::uint32_t>(size.height)};
  for (; device_.ask(VIDIOC_ENUM_FRAMEINTERVALS, &entry); ++entry.index) {
    if (entry.type != V4L2_FRMIVAL_TYPE_DISCRETE) {
      const double wanted = wish.frames_per_second.value_or(kFastestUsualCamera / 2);
      return {std::max(rate_of(entry.stepwise.max), std::min(wanted, rate_of(entry.stepwise.min)))};
    }
    all.push_back(rate_of(entry.discrete));
  }
  return all.empty() ? std::vector{0.0} : all;
}

void Camera::tag_colours(AVCodecParameters& video) const {
  v4l2_format format{.type = V4L2_BUF_TYPE_VIDEO_CAPTURE};
  const AVPixFmtDescriptor* pixels = av_pix_fmt_desc_get(static_cast<AVPixelFormat>(video.format));
  if (pixels == nullptr || pixels->log2_chroma_w == 0 || !device_.ask(VIDIOC_G_FMT, &format)) return;
  const v4l2_pix_format& picture = format.fmt.pix;
  const auto usual_encoding = static_cast<std::uint32_t>(V4L2_MAP_YCBCR_ENC_DEFAULT(picture.colorspace));
  switch (picture.ycbcr_enc != V4L2_YCBCR_ENC_DEFAULT ? picture.ycbcr_enc : usual_encoding) {
    case V4L2_YCBCR_ENC_709:
    case V4L2_YCBCR_ENC_XV709: video.color_space = AVCOL_SPC_BT709; break;
    case V4L2_YCBCR_ENC_BT2020: video.color_space = AVCOL_SPC_BT2020_NCL; break;
    case V4L2_YCBCR_ENC_SMPTE240M: video.color_space = AVCOL_SPC_SMPTE240M; break;
    default: video.color_space = AVCOL_SPC_SMPTE170M;
  }
  const bool full = picture.quantization == V4L2_QUANTIZATION_DEFAULT
                        ? picture.colorspace == V4L2_COLORSPACE_JPEG
                        : picture.quantization == V4L2_QUANTIZATION_FULL_RANGE;
  video.color_range = full ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
}

void Camera::explain(int status) const {
  if (status >= 0) return;
  // A driver may give any error for the frame that was on its way when the plug was pulled.
  v4l2_capability unused{};
  if (!device_.ask(VIDIOC_QUERYCAP, &unused)) throw device_.failure(errno);
  if (status == AVERROR(EBUSY) || status == AVERROR(ENOSPC) || status == AVERROR(ENODEV))
    throw device_.failure(AVUNERROR(status));
}

}  // namespace lcdfx::media
