#include "pipeline/segments.hpp"

#include "support/clips.hpp"

namespace lcdfx::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pointwise;

class ThreadsSegments : public ClipTestOnBoth {
 protected:
  /// Returns how many jobs ran.
  int expect_same_as_one_job(const std::string& input, const std::string& options = "") {
    SCOPED_TRACE(input + " " + options);
    const std::string common = "mask=rgb quality=lossless " + options;
    const Probe one = filter(input, "one.mkv", common + " jobs=1");
    const std::vector<std::string> said = messages_;
    const Probe many = filter(input, "many.mkv", common + " jobs=3");
    EXPECT_EQ(messages_, said);
    EXPECT_EQ(many.tracks.size(), one.tracks.size());
    for (std::size_t index = 0; index < one.tracks.size(); ++index) {
      EXPECT_EQ(many.tracks.at(index).packet_seconds, one.tracks[index].packet_seconds);
      EXPECT_EQ(many.tracks.at(index).end_seconds, one.tracks[index].end_seconds);
    }
    for (std::size_t i = 0; i < one.frames().size(); ++i) {
      EXPECT_EQ(largest_difference(one.frames()[i], many.frames().at(i)), 0) << "frame " << i;
    }
    if (one.tracks.size() > 1) {
      EXPECT_TRUE(many.tracks.at(1).packets == one.tracks[1].packets);
    }
    return report_.setup.jobs;
  }
};
LCDFX_ON_CPU_AND_CUDA(Threads, ThreadsSegments);

TEST_P(ThreadsSegments, OpenGroupsInEveryContainer) {
  make("in.mp4", moving() + beep() + "-g 8 -bf 3 -x264-params open-gop=1:b-adapt=0:scenecut=0");
  make("in.mkv", "-i in.mp4 -c copy");
  make("in.ts", "-i in.mp4 -c copy");
  make("hevc.mp4",
       moving() + "-c:v libx265 -preset ultrafast -x265-params log-level=none:keyint=10:open-gop=1");
  for (const char* name : {"in.mp4", "in.mkv", "in.ts", "hevc.mp4"})
    EXPECT_EQ(expect_same_as_one_job(name), 3);
  EXPECT_EQ(expect_same_as_one_job("in.ts", "start=0.45 duration=1.3"), 3);
}

TEST_P(ThreadsSegments, DepthGainAndNoise) {
  make("in.mp4", moving() + beep() + "-vf fade=in:0:60 -g 6");
  make("depth.mkv", counting() + "-c:v ffv1");
  make("slow.mkv", counting() + "-r 12 -c:v libx264 -g 5");
  EXPECT_EQ(expect_same_as_one_job("in.mp4", "depth=depth.mkv night-vision glitch"), 3);
  EXPECT_EQ(expect_same_as_one_job("in.mp4", "depth=slow.mkv night-vision-at=0.8-1.5 start=0.3"), 3);
}

TEST_P(ThreadsSegments, VariableRatesAndEditLists) {
  make("vfr.mp4", moving() + beep() + "-vf select='lt(n,20)+gt(n,45)+not(mod(n,4))' -fps_mode vfr -g 5");
  make("edited.mp4", "-ss 0.1 -i vfr.mp4 -c copy");
  make("vfr.webm", "-i vfr.mp4 -fps_mode vfr -an -g 5 -deadline realtime -cpu-used 8");
  for (const char* name : {"vfr.mp4", "edited.mp4", "vfr.webm"})
    EXPECT_EQ(expect_same_as_one_job(name, "night-vision"), 3);
}

TEST_P(ThreadsSegments, InterlacingFromTheStartOrFromMidway) {
  const std::string fields = "-vf interlace -flags +ilme+ildct -c:v mpeg2video -g 6 -bf 2 -q:v 3 ";
  make("in.ts", moving() + fields);
  EXPECT_EQ(expect_same_as_one_job("in.ts"), 3);
  scratch_.write("mixed.ts", read_file(make("first.ts", moving() + "-r 15 -t 0.4 -c:v mpeg2video -bf 2")) +
                                 read_file(make("second.ts", moving() + fields + "-output_ts_offset 0.5")));
  EXPECT_EQ(expect_same_as_one_job("mixed.ts"), 3);
}

TEST_P(ThreadsSegments, WhatCannotBeCutRunsAsOne) {
  const std::string part = read_file(make("part.ts", moving() + "-t 0.7 -c:v libx264 -g 5"));
  scratch_.write("reset.ts", part + part);
  make("raw.h264", "-i part.ts -c copy");
  make("one_group.mp4", moving() + "-t 0.7 -sc_threshold 0");
  for (const char* name : {"reset.ts", "raw.h264", "one_group.mp4"})
    EXPECT_EQ(expect_same_as_one_job(name), 1) << name;
  EXPECT_EQ(filter("reset.ts", "out.mp4", "start=1 jobs=3").frames().size(), 12);
}

TEST_P(ThreadsSegments, LossyOnesJoinIntoACleanStream) {
  const Probe input = probe(make("in.mp4", counting() + beep() + "-g 7"));
  for (const auto& [name, options] : {std::pair{"out.mp4", "codec=h264"},
                                      {"out.ts", "codec=h264"},
                                      {"out.mp4", "codec=hevc"},
                                      {"out.mkv", "codec=vp9"},
                                      {"out.mp4", "codec=libaom-av1"}}) {
    SCOPED_TRACE(std::string(name) + " " + options);
    const Probe output = filter("in.mp4", name, std::string("jobs=3 quality=high ") + options);
    EXPECT_EQ(report_.setup.jobs, 3);
    EXPECT_EQ(numbers_in(output), numbers(0, 60));
    EXPECT_THAT(output.frame_times(), Pointwise(DoubleNear(0.0011), input.frame_times()));
    EXPECT_THAT(sound_lags(output), ElementsAre(DoubleNear(0, 0.004)));
    EXPECT_THAT(messages_, IsEmpty());
  }
}

TEST_P(ThreadsSegments, SvtAv1NeverRunsBesideItself) {
  make("in.mp4", counting() + "-g 7");
  EXPECT_EQ(numbers_in(filter("in.mp4", "out.mp4", "jobs=3 quality=high codec=libsvtav1")), numbers(0, 60));
  EXPECT_EQ(report_.setup.jobs, 1);
}

TEST_P(ThreadsSegments, OnesShorterThanTheEncodersDelayKeepTheirTimes) {
  const Probe input =
      probe(make("in.mp4", counting() + "-vf select='lt(n,6)+not(mod(n,9))' -fps_mode vfr -g 1"));
  for (const std::string codec : {"h264", "hevc"}) {
    const Probe output = filter("in.mp4", "out.mp4", "jobs=2 quality=high codec=" + codec);
    EXPECT_THAT(output.frame_times(), Pointwise(DoubleNear(0.0001), input.frame_times())) << codec;
  }
}

TEST(CutSegments, EachStartsItsLookBackAfterAKeyframe) {
  media::FrameIndex index{.keyframes = {0, 10, 20, 30}};
  for (int ticks = 0; ticks < 40; ++ticks) index.frames.push_back(ticks);
  using pipeline::Segment;
  EXPECT_THAT(pipeline::cut_segments(index, {}, {.look_back_ticks = 3, .longest_ticks = 10}),
              ElementsAre(Segment{INT64_MIN, 13}, Segment{13, 23, 10, 13}, Segment{23, 33, 20, 23},
                          Segment{33, INT64_MAX, 30, 33}));
}

}  // namespace
}  // namespace lcdfx::test
