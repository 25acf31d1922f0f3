#include <future>

#include "fixture.hpp"

namespace lcdfx::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using DepthPairing = DepthTest;

const std::string kLongGroups = "-c:v libx264 -qp 1 -g 25 -bf 2 -pix_fmt yuvj420p";

TEST_F(DepthPairing, AHalfRateMapServesTwoFramesEach) {
  video_.frame_rate = {60, 1};
  const auto source = open(counting_video("map.mkv", 20, "30"));
  const auto cursor = source->open_cursor();
  for (int n = 0; n < 40; ++n) EXPECT_EQ(number_in(cursor->at(moment(n))), n / 2) << n;
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(DepthPairing, TheNearestFrameWinsCountedFromTheMapsFirst) {
  const auto source = open(counting_video("map.mkv", 20, "10", "-c:v ffv1 -output_ts_offset 7"));
  const auto cursor = source->open_cursor();
  EXPECT_EQ(number_in(cursor->at({.seconds = 0.04})), 0);
  EXPECT_EQ(number_in(cursor->at({.seconds = 0.06})), 1);
  EXPECT_EQ(number_in(cursor->at({.seconds = 1.87})), 19);
}

TEST_F(DepthPairing, FramesHiddenByAnEditListDoNotCount) {
  const std::string whole = counting_video("whole.mp4", 60, "30", kLongGroups);
  ffmpeg({"-ss", "0.4", "-i", whole, "-c", "copy", scratch_ / "trimmed.mp4"});
  const auto source = open(scratch_ / "trimmed.mp4");
  EXPECT_EQ(number_in(source->open_cursor()->at(moment(0))), 12);
  EXPECT_EQ(number_in(source->open_cursor()->at(moment(40))), 52);
}

TEST_F(DepthPairing, CursorsLeapToTheSameFramesOnAnyThread) {
  for (const char* name : {"map.mp4", "map.ts", "map.h264"}) {
    const auto source = open(counting_video(name, 200, "30", kLongGroups));
    std::vector<std::future<void>> jobs;
    for (const int first : {0, 24, 49, 101}) {
      jobs.push_back(std::async(std::launch::async, [&, first] {
        const auto cursor = source->open_cursor();
        for (const int step : {0, 1, 2, 45, 46, 98})
          EXPECT_EQ(number_in(cursor->at(moment(first + step))), first + step) << name;
      }));
    }
    for (auto& job : jobs) job.get();
  }
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(DepthPairing, TheLastFrameHoldsWithOneWarning) {
  const auto source = open(counting_video("map.mkv", 10, "30"));
  EXPECT_EQ(number_in(source->open_cursor()->at(moment(9))), 9);
  EXPECT_THAT(warnings(), IsEmpty());
  for (const int first : {10, 11, 500}) {
    const auto cursor = source->open_cursor();
    EXPECT_EQ(number_in(cursor->at(moment(first))), 9);
    EXPECT_EQ(number_in(cursor->at(moment(first + 100))), 9);
  }
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("ends at 0.33 s, before the video; its last frame holds")));
}

TEST_F(DepthPairing, EqualCountsAtAnotherRateAreMatchedByNumber) {
  use_video(counting_video("video.mkv", 120, "30000/1001"));
  const auto source = open(counting_video("map.mp4", 120, "29", kLongGroups));
  EXPECT_TRUE(source->needs().frame_numbers);
  const auto cursor = source->open_cursor();
  for (const int n : {0, 1, 60, 61, 119}) EXPECT_EQ(number_in(cursor->at(moment(n))), n);
  EXPECT_THAT(warnings(), IsEmpty());

  EXPECT_FALSE(open(counting_video("fewer.mkv", 116, "29"))->needs().frame_numbers);
}

TEST_F(DepthPairing, AMuchLongerMapIsReported) {
  video_.stated_seconds = 1;
  open(counting_video("map.mkv", 90, "30"));
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("lasts 3.0 s but the video only 1.0 s")));
}

TEST_F(DepthPairing, AStillServesEveryFrame) {
  const auto source = open(scratch_.write("map.pgm", pgm(kMapSize, 255, [](int, int, int) { return 7; })));
  EXPECT_EQ(number_in(source->open_cursor()->at(moment(9000))), 7);
  EXPECT_THAT(source->files(), ElementsAre(scratch_ / "map.pgm"));
  EXPECT_THAT(warnings(), IsEmpty());
}

}  // namespace
}  // namespace lcdfx::test
