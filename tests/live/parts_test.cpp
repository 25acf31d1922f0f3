#include <future>

#include "live/fixture.hpp"
#include "media/camera.hpp"
#include "media/jpeg_splitter.hpp"
#include "media/live_feed.hpp"
#include "media/locations.hpp"
#include "media/secrets.hpp"
#include "pipeline/gap_filler.hpp"

namespace lcdfx::test::live {
namespace {

using media::CameraMode;
using media::LiveQueue;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<int> rest_of(LiveQueue<int>& queue) {
  queue.close();
  std::vector<int> items;
  while (const std::optional<int> item = queue.pop()) items.push_back(*item);
  return items;
}

TEST(ThreadsLiveQueue, ATakerThatIsBehindGetsOnlyTheNewest) {
  LiveQueue<int> queue;
  for (int item = 0; item < 100; ++item) queue.push(item, true);
  EXPECT_THAT(rest_of(queue), ElementsAre(99));
  EXPECT_EQ(queue.dropped(), 99);
}

TEST(ThreadsLiveQueue, KeepsWhatLaterItemsNeed) {
  LiveQueue<int> queue;
  for (int item = 0; item < 14; ++item) queue.push(item, item % 5 == 0);
  EXPECT_THAT(rest_of(queue), ElementsAre(10, 11, 12, 13));
}

TEST(ThreadsLiveQueue, KeepsABurstOnceTheTakerHasCaughtUp) {
  LiveQueue<int> queue(std::chrono::hours(1));
  // The taker has caught up when it has had to wait, which only a few rounds make sure of.
  for (int round = 0; round < 20; ++round) {
    std::future<std::optional<int>> taken = std::async(std::launch::async, [&] { return queue.pop(); });
    taken.wait_for(std::chrono::milliseconds(5));
    queue.push(round, true);
    EXPECT_EQ(taken.get(), round);
  }
  for (int item = 0; item < 4; ++item) queue.push(item, true);
  EXPECT_THAT(rest_of(queue), ElementsAre(0, 1, 2, 3));
}

TEST(ThreadsLiveQueue, EveryItemIsTakenInOrderOrCounted) {
  constexpr int kItems = 20000;
  LiveQueue<int> queue;
  const std::future<void> source = std::async(std::launch::async, [&] {
    for (int item = 0; item < kItems; ++item) queue.push(item, item % 7 == 0);
    queue.close();
  });
  int taken = 0;
  for (int last = -1, item = 0; (item = queue.pop().value_or(-1)) >= 0; last = item, ++taken)
    ASSERT_TRUE(item == last + 1 || (item > last && item % 7 == 0));
  EXPECT_EQ(taken + queue.dropped(), kItems);
}

TEST(ThreadsLiveFeed, LeapsToAKeyframeKeepsTheSoundAndRemembersAFailure) {
  const std::shared_ptr<AVFormatContext> format(avformat_alloc_context(), avformat_free_context);
  AVStream& video = *avformat_new_stream(format.get(), nullptr);
  video.codecpar->codec_id = AV_CODEC_ID_H264;
  // In decoding order. The keyframe at 6 opens its group: 4 and 5 refer to 3 as well.
  const std::vector<int> times{0, 3, 1, 2, 6, 4, 5, 9, 7, 8};
  std::size_t count = 0;
  const auto read = [&] {
    if (count == 2 * times.size()) throw Error("unplugged");
    media::PacketPtr packet = media::make_packet();
    av_new_packet(packet.get(), 1);
    packet->pts = times[count / 2];
    packet->flags = packet->pts % 6 == 0 ? AV_PKT_FLAG_KEY : 0;
    packet->stream_index = static_cast<int>(count++ % 2);
    return packet;
  };
  media::LiveFeed feed(video, read, [] {});
  ASSERT_TRUE(eventually([&] { return feed.failure() == "unplugged"; }));
  std::vector<std::int64_t> given;
  while (const media::PacketPtr packet = feed.next()) given.push_back(packet->pts);
  EXPECT_THAT(given, ElementsAre(6, 9, 7, 8));
  EXPECT_EQ(feed.dropped(), 6);
  EXPECT_EQ(feed.take_others().size(), times.size());
}

TEST(LiveInput, IsToldByItsPathOrFormat) {
  for (const char* path :
       {"rtsp://h/x", "rtmps://h/x", "udp://h:1", "rtp://h:1", "srt://h:1", "/dev/video999"})
    EXPECT_TRUE(media::is_live({.path = path})) << path;
  for (const char* path : {"http://h/x.mp4", "-", "rtsp.mp4", "/dev/null"})
    EXPECT_FALSE(media::is_live({.path = path})) << path;
  EXPECT_TRUE(media::is_live({.path = "x", .format = "fbdev"}));
  EXPECT_FALSE(media::is_live({.path = "testsrc", .format = "lavfi"}));
}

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

TEST(JpegStream, EachPictureEndsAtItsOwnMarkHoweverItIsCut) {
  // A thumbnail in a segment, a stuffed byte and a restart mark, with a stray byte between the pictures.
  const std::vector<std::uint8_t> picture{0xFF, 0xD8, 0xFF, 0xE1, 0, 6,    0xFF, 0xD8, 0xFF, 0xD9, 0xFF,
                                          0xDA, 0,    2,    0xFF, 0, 0xFF, 0xD0, 7,    0xFF, 0xFF, 0xD9};
  media::JpegSplitter splitter;
  for (int round = 0; round < 3; ++round) {
    media::PacketPtr packet;
    for (const std::uint8_t& byte : picture) {
      ASSERT_EQ(packet, nullptr);
      splitter.push({&byte, 1});
      packet = splitter.pull();
    }
    ASSERT_NE(packet, nullptr);
    EXPECT_EQ(std::vector(packet->data, packet->data + packet->size), picture);
    splitter.push({&picture[4], 1});
  }
}

TEST(Gaps, ARecordingRepeatsAndLeavesOutButIgnoresJitter) {
  pipeline::GapFiller filler(10, true);
  std::vector<std::int64_t> repeats;
  for (const double seconds : {5.0, 5.14, 5.16, 5.6, 5.61, 5.7, 900.0, 900.1})
    repeats.push_back(filler.repeats_before(seconds, 2));
  EXPECT_THAT(repeats, ElementsAre(0, 0, 0, 3, -1, 0, 0, 0));
}

TEST(Gaps, APipeMakesUpForASlowCameraButNotForItsOwnSlowness) {
  pipeline::GapFiller filler(10, false);
  EXPECT_EQ(filler.repeats_before(0, 0), 0);
  EXPECT_EQ(filler.repeats_before(0.3, 0), 2);
  EXPECT_EQ(filler.repeats_before(0.8, 4), 0);
  EXPECT_EQ(filler.repeats_before(0.81, 7), 0);
  EXPECT_EQ(filler.repeats_before(1.21, 7), 0);
}

TEST(Secrets, AreHiddenWholeAndInParts) {
  media::remember_secrets("rtmp://ann:pw@example.invalid:1935/app/sk_12345?passphrase=opensesame");
  EXPECT_EQ(media::without_secrets("open rtmp://ann:pw@example.invalid:1935/app/sk_12345 failed"),
            "open rtmp://***example.invalid:1935/app/*** failed");
  EXPECT_EQ(media::without_secrets("bad passphrase opensesame"), "bad passphrase ***");
  EXPECT_EQ(media::display_name("rtsp://ann:p/w@example.invalid/x", ""), "rtsp://ann");
}

}  // namespace
}  // namespace lcdfx::test::live
