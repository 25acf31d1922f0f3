extern "C" {
#include <libavutil/imgutils.h>
}

#include <fmt/core.h>
#include <unistd.h>

#include "media/output.hpp"
#include "media/video_device.hpp"

namespace lcdfx::media {
namespace {

/// Raw frames to a V4L2 device. FFmpeg's own writer states neither rate nor colours, and does not notice
/// when the device keeps another size.
class VirtualCamera final : public Output {
 public:
  explicit VirtualCamera(const OutputRequest& request)
      : device_(request.settings.path, VideoDevice::Role::kVirtualCamera) {
    set_format(request.format);
    v4l2_streamparm stream{.type = V4L2_BUF_TYPE_VIDEO_OUTPUT};
    stream.parm.output.timeperframe = {static_cast<std::uint32_t>(request.format.frame_rate.den),
                                       static_cast<std::uint32_t>(request.format.frame_rate.num)};
    device_.ask(VIDIOC_S_PARM, &stream);  // A device with a rate of its own refuses, and works.
    // Without this, v4l2loopback 0.12 never takes another writer. Drivers that do not need it refuse.
    device_.ask(VIDIOC_STREAMON, &stream.type);
  }

  void write_video(PacketPtr packet) override {
    while (write(device_.descriptor(), packet->data, packet->size) < 0) {
      if (errno != EINTR) throw device_.failure(errno);
    }
    bytes_ += packet->size;
  }

  Result finish(bool /*whole*/) override { return {device_.path(), bytes_}; }

 private:
  void set_format(const VideoFormat& video) {
    const char* name = av_get_pix_fmt_name(video.pixel_format);
    const auto [width, height] = video.size;
    const v4l2_pix_format wanted{
        .width = static_cast<std::uint32_t>(width),
        .height = static_cast<std::uint32_t>(height),
        .pixelformat = fourcc_of(video.pixel_format),
        .field = V4L2_FIELD_NONE,
        .bytesperline = static_cast<std::uint32_t>(av_image_get_linesize(video.pixel_format, width, 0)),
        .sizeimage =
            static_cast<std::uint32_t>(av_image_get_buffer_size(video.pixel_format, width, height, 1)),
        .colorspace = V4L2_COLORSPACE_SRGB};  // With Y'CbCr, that means BT.601 in limited range.
    if (wanted.pixelformat == 0) {
      throw Error::usage(
          fmt::format("--pix-fmt: a virtual camera takes yuv420p, yuyv422 or nv12, not {}", name));
    }
    v4l2_format format{.type = V4L2_BUF_TYPE_VIDEO_OUTPUT, .fmt = {.pix = wanted}};
    if (!device_.ask(VIDIOC_S_FMT, &format)) throw device_.failure(errno);
    const v4l2_pix_format& got = format.fmt.pix;
    if (got.width != wanted.width || got.height != wanted.height || got.pixelformat != wanted.pixelformat) {
      throw Error(fmt::format(
          "{}: keeps its own format at {}x{} and refuses {}x{} {}; close the programs that use it",
          device_.path(), got.width, got.height, width, height, name));
    }
  }

  VideoDevice device_;
  std::int64_t bytes_ = 0;
};

}  // namespace

std::unique_ptr<Output> open_virtual_camera(const OutputRequest& request) {
  return std::make_unique<VirtualCamera>(request);
}

}  // namespace lcdfx::media
