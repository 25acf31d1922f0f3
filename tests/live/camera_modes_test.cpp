#include <gmock/gmock.h>

#include "media/camera.hpp"

namespace lcdfx::test::live {
namespace {

using media::CameraMode;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<CameraMode> webcam_modes() {
  return {{"yuyv422", {640, 480}, 30}, {"yuyv422", {1280, 720}, 10}, {"yuyv422", {1920, 1080}, 5},
          {"mjpeg", {640, 480}, 30},   {"mjpeg", {1280, 720}, 30},   {"mjpeg", {1280, 720}, 60},
          {"mjpeg", {1280, 720}, 120}, {"h264", {1920, 1080}, 60},   {"mjpeg", {1920, 1080}, 29.97},
          {"mjpeg", {3840, 2160}, 30}};
}

CameraMode mode_for(const media::CameraWish& wish) {
  return media::best_camera_mode(webcam_modes(), wish, "cam");
}

TEST(CameraModes, MjpegOnlyWhereItIsFaster) {
  EXPECT_EQ(mode_for({}), (CameraMode{"mjpeg", {1920, 1080}, 29.97}));
  EXPECT_EQ(mode_for({.size = Size{640, 480}}), (CameraMode{"yuyv422", {640, 480}, 30}));
  EXPECT_EQ(mode_for({.size = Size{1280, 720}}), (CameraMode{"mjpeg", {1280, 720}, 60}));
}

TEST(CameraModes, FollowTheWish) {
  EXPECT_EQ(mode_for({.format = "yuyv422"}), (CameraMode{"yuyv422", {640, 480}, 30}));
  EXPECT_EQ(mode_for({.frames_per_second = 30}), (CameraMode{"mjpeg", {1920, 1080}, 29.97}));
  EXPECT_EQ(mode_for({.frames_per_second = 60}), (CameraMode{"mjpeg", {1280, 720}, 60}));
  EXPECT_EQ(mode_for({.size = Size{3840, 2160}}), (CameraMode{"mjpeg", {3840, 2160}, 30}));
}

TEST(CameraModes, ARefusalListsWhatThereIs) {
  const media::CameraWish odd_size{.size = Size{800, 600}};
  const media::CameraWish too_fast{.size = Size{640, 480}, .frames_per_second = 60};
  EXPECT_THAT([&] { mode_for(odd_size); },
              ThrowsMessage<Error>(HasSubstr("only 640x480, 1280x720, 1920x1080")));
  EXPECT_THAT([&] { mode_for(too_fast); },
              ThrowsMessage<Error>(HasSubstr("640x480: does not offer 60 fps, only 30 fps")));
}

}  // namespace
}  // namespace lcdfx::test::live
