#include <gmock/gmock.h>

#include <future>

#include "media/live_feed.hpp"
#include "media/locations.hpp"
#include "support/process.hpp"

namespace lcdfx::test::live {
namespace {

using media::LiveQueue;
using testing::ElementsAre;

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

}  // namespace
}  // namespace lcdfx::test::live
