#include "support/clips.hpp"

namespace lcdfx::test {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pointwise;

class Times : public ClipTestOnBoth {};
LCDFX_ON_CPU_AND_CUDA(On, Times);

auto in_step() { return DoubleNear(0, 0.004); }

auto evenly_timed(int frames, double rate) {
  std::vector<double> times(frames);
  for (int i = 0; i < frames; ++i) times[i] = i / rate;
  return Pointwise(DoubleNear(0.0011), times);
}

TEST_P(Times, EachFrameOfAVariableRateKeepsItsOwn) {
  const Probe input =
      probe(make("in.mp4", counting() + beep() + "-vf select='lt(n,20)+not(mod(n,5))' -fps_mode vfr"));
  for (const char* name : {"out.mp4", "out.mkv", "out.webm", "out.ts"}) {
    const Probe output = filter("in.mp4", name);
    EXPECT_EQ(numbers_in(output), numbers_in(input)) << name;
    EXPECT_THAT(output.frame_times(), Pointwise(DoubleNear(0.0011), input.frame_times())) << name;
    EXPECT_THAT(sound_lags(output), ElementsAre(DoubleNear(0, 0.008))) << name;
  }
  EXPECT_EQ(numbers_in(filter("in.mp4", "out.y4m", "no-audio")), numbers_in(input));
  EXPECT_THAT(messages_, ElementsAre(HasSubstr("frame rate varies")));
}

TEST_P(Times, StreamsThatStartLateAndApartShareOneOffset) {
  make("in.mkv", counting() + "-itsoffset 0.5 " + beep() + "-c:a flac -output_ts_offset 10");
  for (const char* name : {"out.mp4", "out.mkv"}) {
    const Probe output = filter("in.mkv", name);
    EXPECT_EQ(output.frames().front().seconds, 0);
    EXPECT_THAT(sound_lags(output), ElementsAre(DoubleNear(0.5, 0.004))) << name;
  }
}

TEST_P(Times, AClockThatIsResetRunsOnWithSoundInStep) {
  // The sound outlasts the video, so the stretches overlap or leave a gap when they are joined.
  const std::string part =
      read_file(make("part.ts", counting() + beep() + "-af apad=whole_dur=2.2 -c:v libx264 -c:a aac"));
  scratch_.write("in.ts", part + part + part);
  const Probe output = filter("in.ts", "out.mp4");
  EXPECT_EQ(output.frames().size(), 180);
  EXPECT_THAT(sound_lags(output), ElementsAre(in_step(), DoubleNear(0, 0.025), DoubleNear(0, 0.025)));
  EXPECT_THAT(messages_, ElementsAre(HasSubstr("timestamps")));
}

TEST_P(Times, FramesWithoutAnyAreEvenlySpaced) {
  make("in.avi", counting() + "-c:v libx264 -bf 2");
  make("in.h264", counting());
  make("in.mjpeg", counting() + "-pix_fmt yuvj422p -q:v 1");
  for (const auto& [name, rate] : {std::pair{"in.avi", 30}, {"in.h264", 30}, {"in.mjpeg", 25}}) {
    const Probe output = filter(name, "out.mp4", "quality=lossless");
    EXPECT_EQ(numbers_in(output), numbers(0, 60)) << name;
    EXPECT_EQ(output.frames().front().seconds, 0) << name;
    EXPECT_THAT(output.frame_times(), evenly_timed(60, rate)) << name;
    EXPECT_THAT(messages_, IsEmpty()) << name;
  }
}

TEST_P(Times, WhatAnEditListHidesStaysHidden) {
  make("whole.mp4", counting() + beep() + "-g 60");
  make("in.mp4", "-ss 0.7 -i whole.mp4 -c copy");
  for (const char* name : {"out.mp4", "out.mkv", "out.webm"}) {
    const Probe output = filter("in.mp4", name);
    EXPECT_EQ(numbers_in(output), numbers(21, 60)) << name;
    EXPECT_LT(output.frames().front().seconds, 0.08) << name;
    EXPECT_THAT(sound_lags(output), ElementsAre(DoubleNear(0, 0.008))) << name;
  }
}

TEST_P(Times, RecordersContainersComeThroughWhole) {
  make("in.mkv", counting() + beep() + "-bf 3 -c:a aac");
  make("in.flv", "-i in.mkv -c copy");
  make("fragments.mp4", "-i in.mkv -c copy -movflags frag_keyframe+empty_moov");
  make("no_length.webm", counting() + beep() + "-c:v libvpx -deadline realtime -crf 4 -qmax 4 -live 1");
  for (const char* name : {"in.mkv", "in.flv", "fragments.mp4", "no_length.webm"}) {
    const Probe output = filter(name, "out.mp4");
    EXPECT_EQ(numbers_in(output), numbers(0, 60)) << name;
    EXPECT_THAT(output.frame_times(), evenly_timed(60, 30)) << name;
    EXPECT_THAT(sound_lags(output), Pointwise(DoubleNear(0.008), sound_lags(probe(scratch_ / name)))) << name;
    EXPECT_THAT(messages_, IsEmpty()) << name;
  }
}

TEST_P(Times, SoundFromMillisecondsHasNoJitterInMp4) {
  make("in.mkv", counting() + beep() + "-c:a aac");
  const std::vector<double> times = filter("in.mkv", "out.mp4").track(AVMEDIA_TYPE_AUDIO).packet_seconds;
  std::vector<double> samples;
  // The first few packets narrow down where, within a millisecond, the sound began.
  for (std::size_t i = 4; i < times.size(); ++i) samples.push_back((times[i] - times[i - 1]) * 48000);
  EXPECT_THAT(samples, Each(DoubleNear(1024, 0.01)));
}

TEST_P(Times, ARecordingThatWasCutOffGivesAllThatDecodes) {
  const std::string whole =
      read_file(make("whole.mp4", moving() + beep() + "-g 15 -movflags frag_keyframe+empty_moov"));
  const Probe input = probe(scratch_.write("in.mp4", whole.substr(0, whole.size() * 2 / 3)));
  ASSERT_GT(input.frames().size(), 30);
  EXPECT_EQ(filter("in.mp4", "out.mp4").frames().size(), input.frames().size());
  EXPECT_THAT(messages_, ElementsAre(HasSubstr("damaged or cut off")));

  const std::string matroska = read_file(make("whole.mkv", "-i whole.mp4 -c copy"));
  const Probe cut = probe(scratch_.write("in.mkv", matroska.substr(0, matroska.size() * 2 / 3)));
  EXPECT_EQ(filter("in.mkv", "out.mp4").frames().size(), cut.frames().size());
  EXPECT_THAT(messages_, ElementsAre(HasSubstr("damaged or cut off")));
}

TEST_P(Times, StartAndDurationAreExactToTheFrameWithSoundInStep) {
  make("in.mp4", counting() + beep() + "-g 12 -bf 2");
  make("in.mkv", "-i in.mp4 -c:v copy -c:a flac");
  make("in.ts", "-i in.mp4 -c copy -avoid_negative_ts disabled -output_ts_offset 5");
  make("in.avi", counting() + beep() + "-q:v 1 -c:a pcm_s16le");
  for (const std::string input : {"in.mp4", "in.mkv", "in.ts", "in.avi"}) {
    // A player's clock starts with the sound, which a transport stream starts one packet early.
    const std::string part = input == "in.ts" ? "start=0.7213 duration=0.5" : "start=0.7 duration=0.5";
    for (const std::string name : {"out.mp4", "out.mkv"}) {
      SCOPED_TRACE(testing::Message() << input << " to " << name);
      const Probe output = filter(input, name, part);
      EXPECT_EQ(numbers_in(output), numbers(21, 36));
      EXPECT_THAT(sound_lags(output), ElementsAre(in_step()));
      if (name != "out.mp4") continue;
      EXPECT_NEAR(output.frames().front().seconds, 0, 0.001);
      EXPECT_NEAR(output.track(AVMEDIA_TYPE_AUDIO).end_seconds, 0.5, 0.022);
    }
  }
}

TEST_P(Times, AStartBetweenFramesTakesTheNext) {
  make("in.mp4", counting() + beep());
  const Probe output = filter("in.mp4", "out.mp4", "start=0.71 duration=0.4");
  EXPECT_EQ(numbers_in(output), numbers(22, 34));
  EXPECT_THAT(sound_lags(output), ElementsAre(in_step()));
  EXPECT_THAT(numbers_in(filter("in.mp4", "out.png", "start=1.5")), ElementsAre(45));
  EXPECT_THAT(refusal(job("in.mp4", "late.mp4", "start=3")), HasSubstr("no frame lies"));
}

TEST_P(Times, APartHasTheDepthAndGainThatItHasInTheWhole) {
  make("in.mp4", moving() + "-vf fade=in:0:60 -g 10");
  make("depth.mkv", counting() + "-c:v ffv1");
  const std::string look = "mask=rgb depth=depth.mkv night-vision quality=lossless ";
  const Probe whole = filter("in.mp4", "whole.mkv", look);
  const Probe part = filter("in.mp4", "part.mkv", look + "start=0.9 duration=0.3");
  ASSERT_EQ(part.frames().size(), 9);
  for (int i = 0; i < 9; ++i) EXPECT_EQ(largest_difference(part.frames()[i], whole.frames()[27 + i]), 0) << i;
}

TEST_P(Times, DepthPairsWithTheFramesThatAnEditListShows) {
  make("whole.mp4", counting() + "-g 60");
  make("in.mp4", "-ss 0.7 -i whole.mp4 -c copy");
  make("depth.mkv", counting() + "-frames:v 39 -c:v ffv1");
  EXPECT_EQ(numbers_in(filter("in.mp4", "out.mkv", "depth=depth.mkv show-depth quality=lossless")),
            numbers(0, 39));
}

}  // namespace
}  // namespace lcdfx::test
