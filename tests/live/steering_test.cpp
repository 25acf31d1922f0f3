#include <future>

#include "lcdfx/job.hpp"
#include "live/fixture.hpp"
#include "support/backends.hpp"

namespace lcdfx::test::live {
namespace {

using Rgb = std::array<int, 3>;

Job watched_job(const std::string& input) {
  return {.input = {.path = input},
          .look = {.mask = "none"},
          .output = {.format = "null"},
          .backend = lcdfx::BackendChoice::kCpu};
}

Rgb colour_of(const ShownFrame& shown) {
  const std::uint8_t* pixel = shown.picture.planes[0];
  return {pixel[2], pixel[1], pixel[0]};
}

bool is_green(const ShownFrame& shown) { return colour_of(shown)[1] > colour_of(shown)[0] + 10; }

Look at_night(Look look) {
  look.night_vision.always = true;
  return look;
}

void expect_a_look_to_apply_to_the_next_frame(lcdfx::BackendChoice backend) {
  const Scratch scratch;
  Job job = watched_job(make_steps(scratch, "steps.y4m", 6, ""));
  job.output = {.path = scratch / "out.y4m"};
  job.backend = backend;
  job.jobs = 3;
  Control control;
  std::vector<bool> green;
  const auto watch = [&](const ShownFrame& shown) {
    green.push_back(is_green(shown));
    if (green.size() == 2) control.set_look(at_night(job.look));
    if (green.size() == 4) control.set_look(job.look);
  };
  EXPECT_EQ(run(job, {.on_frame = watch}, control).setup.jobs, 1);
  EXPECT_THAT(green, testing::ElementsAre(false, false, true, true, false, false));
  EXPECT_THAT(levels_in(job.output.path),
              testing::ElementsAre(20, 30, testing::Gt(50), testing::Gt(60), 60, 70));
}

TEST(ThreadsSteering, ALookAppliesToTheNextFrame) {
  expect_a_look_to_apply_to_the_next_frame(lcdfx::BackendChoice::kCpu);
}

TEST(GpuSteering, ALookAppliesToTheNextFrame) {
  LCDFX_NEED_GPU();
  expect_a_look_to_apply_to_the_next_frame(lcdfx::BackendChoice::kCuda);
}

TEST(ThreadsSteering, APausedFileWaitsAndShowsANewLook) {
  const Scratch scratch;
  const Job job = watched_job(make_steps(scratch, "steps.y4m", 3, ""));
  Control control;
  control.pause(true);
  std::atomic<int> shown_frames = 0;
  std::atomic<bool> green = false;
  const Observer observer{.on_frame = [&](const ShownFrame& shown) {
    green = is_green(shown);
    ++shown_frames;
  }};
  std::future<Report> running = std::async(std::launch::async, [&] { return run(job, observer, control); });
  EXPECT_TRUE(eventually([&] { return shown_frames == 1; }));
  control.set_look(at_night(job.look));
  EXPECT_TRUE(eventually([&] { return shown_frames == 2 && green; }));
  control.pause(false);
  EXPECT_EQ(running.get().frames, 3);
  EXPECT_EQ(shown_frames, 4);
}

void expect_a_paused_pipe_to_repeat_its_picture(lcdfx::BackendChoice backend) {
  Pipe pipe;
  Job job = watched_job("/dev/fd/" + std::to_string(pipe.reading_end()));
  job.input.realtime = true;
  job.backend = backend;
  Control control;
  std::vector<int> reds;
  const auto send_next = [&](const ShownFrame& shown) {
    reds.push_back(colour_of(shown)[0]);
    control.pause(reds.size() < 4);
    if (reds.size() == 5) return pipe.close_writing_end();
    pipe.write(y4m_frame(reds.size() == 1 ? 126 : 235));
  };
  pipe.write(kY4mHeader + y4m_frame(16));
  const Report report = run(job, {.on_frame = send_next}, control);
  EXPECT_THAT(reds, testing::ElementsAre(0, 128, 128, 128, 255));
  ASSERT_TRUE(report.live);
  EXPECT_EQ(report.live->dropped, 0);
}

TEST(ThreadsSteering, APausedPipeRepeatsItsPicture) {
  expect_a_paused_pipe_to_repeat_its_picture(lcdfx::BackendChoice::kCpu);
}

TEST(GpuSteering, APausedPipeRepeatsItsPicture) {
  LCDFX_NEED_GPU();
  expect_a_paused_pipe_to_repeat_its_picture(lcdfx::BackendChoice::kCuda);
}

TEST(GpuPipe, IsDecodedOnTheGpu) {
  LCDFX_NEED_GPU();
  const Scratch scratch;
  const std::string input = make_steps(scratch, "in.mkv", 20, "-s 192x96 -c:v libx264 -qp 10");
  const Arguments options = words("--mask none --backend cuda");
  PipedLcdfx lcdfx(Arguments{"-", scratch / "piped.y4m"} + options);
  lcdfx.in.write(read_file(input));
  EXPECT_THAT(lcdfx.finish().err, testing::HasSubstr("NVDEC"));
  ASSERT_EQ(run_lcdfx(Arguments{input, scratch / "read.y4m"} + options).status, 0);
  EXPECT_TRUE(read_file(scratch / "piped.y4m") == read_file(scratch / "read.y4m"));
}

Rgb shown_colour_of(const std::string& filters) {
  const Scratch scratch;
  ffmpeg(words("-f lavfi -i color=0xC83C28:s=96x48,format=rgb24 -vf " + filters + " -frames:v 1 -c:v ffv1") +
         Arguments{scratch / "in.mkv"});
  Rgb colour{};
  run(watched_job(scratch / "in.mkv"),
      {.on_frame = [&](const ShownFrame& shown) { colour = colour_of(shown); }});
  return colour;
}

TEST(ShownColours, FollowTheMatrixAndRange) {
  for (const char* filters :
       {"scale=out_color_matrix=bt709:out_range=tv,format=yuv444p,setparams=colorspace=bt709:range=tv",
        "scale=out_color_matrix=bt601:out_range=pc,format=yuv444p,setparams=colorspace=smpte170m:range=pc"}) {
    const Rgb colour = shown_colour_of(filters);
    for (int channel = 0; channel < 3; ++channel)
      EXPECT_NEAR(colour[channel], (Rgb{200, 60, 40})[channel], 3) << filters;
  }
}

TEST(ShownColours, HdrIsToneMapped) {
  // 203 nits, which is HDR's white, would show as a dull 148 if its signal were taken for SDR.
  const Rgb colour = shown_colour_of(
      "format=yuv444p10le,lutyuv=y=573:u=512:v=512,setparams=colorspace=bt2020nc:color_primaries=bt2020:"
      "color_trc=smpte2084:range=tv");
  EXPECT_THAT(colour, testing::Each(testing::Gt(180)));
}

}  // namespace
}  // namespace lcdfx::test::live
