#include <fcntl.h>
#include <sys/stat.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "live/fixture.hpp"

namespace lcdfx::test::live {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

struct Framing {
  const char* name;
  const char* ffmpeg_options;
  const char* lcdfx_options;

  friend std::ostream& operator<<(std::ostream& out, const Framing& framing) { return out << framing.name; }
};

class LockStep : public testing::TestWithParam<Framing> {};

TEST_P(LockStep, EachFrameComesOutBeforeTheNextGoesIn) {
  const Scratch scratch;
  const std::string video = read_file(make_steps(scratch, "in", 5, GetParam().ffmpeg_options));
  PipedLcdfx lcdfx(words("- -") + unchanged() + words(GetParam().lcdfx_options));
  std::size_t sent = 0;
  for (int level = 20; level <= 60; level += 10) {
    const std::size_t end = video.find(flat_frame(level)) + kFrameBytes;
    lcdfx.in.write(video.substr(sent, end - sent));
    sent = end;
    ASSERT_EQ(lcdfx.next_level(), level) << lcdfx.process.err_so_far();
  }
  lcdfx.in.write(video.substr(sent));
  EXPECT_EQ(lcdfx.finish().status, 0);
}

INSTANTIATE_TEST_SUITE_P(
    In, LockStep,
    testing::Values(Framing{"y4m", "-f yuv4mpegpipe", ""},
                    Framing{"live_y4m", "-f yuv4mpegpipe", "--realtime"},
                    Framing{"nut", "-c:v rawvideo -f nut", ""},
                    Framing{"live_nut", "-c:v rawvideo -f nut", "--realtime"},
                    Framing{"live_matroska", "-c:v rawvideo -f matroska", "--realtime"},
                    Framing{"live_raw", "-f rawvideo",
                            "--realtime --input-format rawvideo --input-options video_size=96x48"}),
    testing::PrintToStringParamName());

TEST(LivePipe, AJpegComesOutBeforeTheNextGoesIn) {
  const Scratch scratch;
  const std::string video = read_file(make_steps(scratch, "in", 5, "-q:v 1 -pix_fmt yuvj420p -f mjpeg"));
  PipedLcdfx lcdfx(words("- - --realtime --input-format mjpeg") + unchanged());
  int last = 0;
  for (std::size_t sent = 0, end = 0; sent < video.size(); sent = end) {
    end = video.find("\xFF\xD9", sent) + 2;
    lcdfx.in.write(video.substr(sent, end - sent));
    int level = 0;
    // Pictures are timed by their arrival, so one that comes late has the one before it repeated.
    while ((level = lcdfx.next_level()) == last) {
    }
    ASSERT_GT(level, last);
    last = level;
  }
  EXPECT_EQ(lcdfx.finish().status, 0);
}

TEST(LivePipe, ATransportStreamHoldsBackTwoFrames) {
  const Scratch scratch;
  const std::string path = make_steps(scratch, "in.ts", 14, "-c:v libx264 -qp 0 -tune zerolatency");
  const std::string video = read_file(path);
  const std::vector<double> starts = ffprobe_values(path, "v", "packet=pos");
  PipedLcdfx lcdfx(words("- - --realtime --input-format mpegts") + unchanged());
  int level = 0;
  for (std::size_t frames = 10, sent = 0; frames < starts.size(); ++frames) {
    const auto end = static_cast<std::size_t>(starts[frames]);
    lcdfx.in.write(video.substr(sent, end - sent));
    sent = end;
    const int due = 20 + 10 * static_cast<int>(frames - 3);
    while (level >= 0 && level < due) level = lcdfx.next_level();
    ASSERT_GE(level, due);
  }
}

TEST(LivePipe, EncodedFramesAreNotHeldBack) {
  for (const char* format : {"matroska", "nut", "mpegts", "flv"}) {
    const Scratch scratch;
    const int file = open((scratch / "out").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    const Pipe in;
    const Process lcdfx(
        Arguments{built_program()} + words("- - --realtime --format") + Arguments{format} + unchanged(),
        in.reading_end(), file);
    close(file);
    in.write(kY4mHeader + y4m_frame(100));
    EXPECT_TRUE(eventually([&] {
      return !read_file(scratch / "out").empty() &&
             ffprobe_values(scratch / "out", "v", "packet=size").size() == 1;
    })) << format;
  }
}

/// Far more frames than the pipes hold, with levels that wrap around.
constexpr int kManyFrames = 1000;
int level_of(int frame) { return 16 + frame % 200; }

TEST(LivePipe, AStalledReaderGetsTheNewestFrameAndTheRestAreCounted) {
  const Scratch scratch;
  PipedLcdfx lcdfx(words("- - --realtime --stats-json") + Arguments{scratch / "stats.json"} + unchanged());
  lcdfx.in.write(kY4mHeader + y4m_frame(level_of(0)));
  EXPECT_EQ(lcdfx.next_level(), level_of(0));
  for (int frame = 1; frame < kManyFrames; ++frame) lcdfx.in.write(y4m_frame(level_of(frame)));
  lcdfx.in.close_writing_end();
  std::vector<int> levels{level_of(0)};
  for (int level = 0; (level = lcdfx.next_level()) >= 0;) levels.push_back(level);
  EXPECT_THAT(lcdfx.finish().err, HasSubstr("dropped; delay"));
  EXPECT_EQ(levels.back(), level_of(kManyFrames - 1));
  EXPECT_LT(levels.size(), kManyFrames / 2);
  EXPECT_EQ(figure_in(scratch / "stats.json", "dropped_frames") + figure_in(scratch / "stats.json", "frames"),
            kManyFrames);
}

TEST(LivePipe, AFileThatIsPipedInLosesNothing) {
  const Scratch scratch;
  PipedLcdfx lcdfx(Arguments{"-", scratch / "out.y4m"} + unchanged());
  std::vector<int> levels;
  lcdfx.in.write(kY4mHeader);
  for (int frame = 0; frame < kManyFrames; ++frame)
    lcdfx.in.write(y4m_frame(levels.emplace_back(level_of(frame))));
  EXPECT_EQ(lcdfx.finish().status, 0);
  EXPECT_EQ(levels_in(scratch / "out.y4m"), levels);
}

TEST(LiveRecording, KeepsItsTimesWhenFramesAreMissing) {
  const Scratch scratch;
  const std::string input =
      make_steps(scratch, "in.nut", 7, "-vf select=not(mod(n\\,3)) -fps_mode passthrough -c:v rawvideo");
  // From a file, every frame that there is gets through, unless the machine stalls.
  for (const char* name : {"out.y4m", "out.mkv"})
    ASSERT_EQ(run_lcdfx(Arguments{input, scratch / name, "--realtime"} + unchanged()).status, 0);
  const std::vector<int> levels = levels_in(scratch / "out.y4m");
  if (levels.size() == 1) GTEST_SKIP() << "the machine stalled, so only the last frame was kept";
  EXPECT_THAT(levels, testing::AnyOf(ElementsAre(20, 20, 20, 50, 50, 50, 80),
                                     ElementsAre(20, 20, 20, 20, 20, 20, 80), ElementsAre(50, 50, 50, 80)));
  EXPECT_THAT(ffprobe_values(scratch / "out.mkv", "v", "packet=pts_time").back(), DoubleNear(0.24, 0.001));
}

TEST(LiveRecording, TheFirstInterruptFinishesItWithItsSound) {
  const Scratch scratch;
  const std::string output = scratch.write("out.mp4", "an older recording");
  Pipe pipe;
  const Process camera(words("ffmpeg -nostdin -v error -re -f lavfi -i "
                             "testsrc2=s=96x48:r=25[out0];sine[out1] -c:v rawvideo -c:a pcm_s16le -f nut -"),
                       -1, pipe.writing_end());
  Process lcdfx(Arguments{built_program(), "-", output} + words("-y --realtime --backend cpu"),
                pipe.reading_end());
  ASSERT_TRUE(eventually([&] { return lcdfx.err_so_far().find("->") != std::string::npos; }));
  std::this_thread::sleep_for(std::chrono::seconds(1));
  lcdfx.signal(SIGINT);
  const Outcome outcome = lcdfx.wait();
  EXPECT_EQ(outcome.status, 128 + SIGINT);
  EXPECT_THAT(outcome.err, HasSubstr("Wrote " + output));
  EXPECT_THAT(scratch.names(), ElementsAre("out.mp4"));
  const std::vector<double> sound = ffprobe_values(output, "a", "stream=duration");
  ASSERT_EQ(sound.size(), 1);
  EXPECT_THAT(ffprobe_values(output, "v", "stream=duration"), Pointwise(DoubleNear(0.5), sound));
}

TEST(LiveDepth, IsPairedByArrivalAndNeverStallsThePicture) {
  const Scratch scratch;
  const std::string fifo = scratch / "depth";
  ASSERT_EQ(mkfifo(fifo.c_str(), 0600), 0);
  PipedLcdfx lcdfx(words("- - --realtime --backend cpu --show-depth --depth-kind distance --depth") +
                   Arguments{fifo});
  lcdfx.in.write(kY4mHeader + y4m_frame(100));
  std::ofstream depth(fifo);
  const auto send_depth = [&](int level) {
    depth << "FRAME\n" << std::string(kWidth * kHeight, static_cast<char>(level)) << std::flush;
  };
  depth << "YUV4MPEG2 W96 H48 F25:1 Ip A1:1 Cmono\n";
  send_depth(0);
  const auto next_fade = [&] {
    lcdfx.in.write(y4m_frame(100));
    return lcdfx.next_level();
  };
  EXPECT_EQ(lcdfx.next_level(), 16) << lcdfx.process.err_so_far();
  for (int frame = 0; frame < 3; ++frame) EXPECT_EQ(next_fade(), 16);
  send_depth(255);
  EXPECT_TRUE(eventually([&] { return next_fade() == 235; }));
  depth.close();
  EXPECT_EQ(next_fade(), 235);
  EXPECT_EQ(lcdfx.finish().status, 0);
}

TEST(LiveDevices, AMissingOneIsNamed) {
  const Scratch scratch;
  EXPECT_THAT(run_lcdfx({"/dev/video999", scratch / "out.mp4"}).err,
              HasSubstr("/dev/video999: no such camera"));
  const std::string input = make_steps(scratch, "steps.y4m", 1, "");
  EXPECT_THAT(run_lcdfx({input, "/dev/video999"}).err, HasSubstr("v4l2loopback"));
  EXPECT_EQ(run_lcdfx({input, scratch / "out.mp4", "--camera-rate", "30"}).status, 2);
  EXPECT_THAT(scratch.names(), ElementsAre("steps.y4m"));
}

}  // namespace
}  // namespace lcdfx::test::live
