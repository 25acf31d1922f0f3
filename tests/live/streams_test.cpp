#include "live/fixture.hpp"
#include "support/loopback.hpp"

namespace lcdfx::test::live {
namespace {

using testing::HasSubstr;
using testing::Not;

/// Runs lcdfx again until the server that was just started is listening.
Outcome run_once_served(const Arguments& arguments) {
  Outcome outcome;
  eventually([&] { return (outcome = run_lcdfx(arguments)).err.find("refused") == std::string::npos; });
  return outcome;
}

Arguments live_test_picture() {
  return words(
      "ffmpeg -nostdin -v error -re -f lavfi -i testsrc2=s=96x48:r=25[out0];sine[out1] -c:v libx264 -g 5 -bf "
      "2 -preset ultrafast -c:a aac");
}

void expect_a_live_recording(const Outcome& outcome, const std::string& path) {
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("dropped"));
  EXPECT_THAT(outcome.err, Not(HasSubstr("damaged")));
  EXPECT_THAT(ffprobe_values(path, "v", "packet=pts_time"),
              testing::AllOf(Not(testing::IsEmpty()), testing::Each(testing::Lt(0.7))));
  EXPECT_THAT(ffprobe_values(path, "a", "stream=sample_rate"), testing::ElementsAre(44100));
}

TEST(LiveStream, IsJoinedMidwayOverUdp) {
  const Scratch scratch;
  const std::string url = "udp://" + LoopbackPort(SOCK_DGRAM).place();
  const Process sender(live_test_picture() + Arguments{"-f", "mpegts", url + "?pkt_size=1316"});
  const Outcome outcome = run_lcdfx(Arguments{url + "?localaddr=127.0.0.1", scratch / "out.mkv"} +
                                    words("--duration 0.6 --backend cpu"));
  expect_a_live_recording(outcome, scratch / "out.mkv");
}

TEST(LiveStream, IsReadOverRtmp) {
  const Scratch scratch;
  const std::string url = "rtmp://" + LoopbackPort(SOCK_STREAM).place() + "/app/name";
  const Process server(live_test_picture() + Arguments{"-f", "flv", "-listen", "1", url});
  expect_a_live_recording(
      run_once_served(Arguments{url, scratch / "out.mkv"} + words("--duration 0.6 --backend cpu")),
      scratch / "out.mkv");
}

void expect_a_file_to_stream(const std::string& scheme, const std::string& server_options) {
  const Scratch scratch;
  const std::string url = scheme + "://" + LoopbackPort(SOCK_STREAM).place() + "/app/sk_secret.mp4";
  Process server(words("ffmpeg -nostdin -v error " + server_options) +
                 Arguments{"-i", url, "-c", "copy", scratch / "got.nut"});
  const Outcome outcome = run_once_served(
      Arguments{make_steps(scratch, "steps.y4m", 10, ""), url, "-v", "--stats-json", scratch / "stats.json"} +
      unchanged());
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err + read_file(scratch / "stats.json"), Not(HasSubstr("sk_secret")));
  server.wait();
  const std::vector<int> levels = levels_in(scratch / "got.nut");
  // FFmpeg's RTSP server loses what it has not read when the sender says goodbye.
  ASSERT_GE(levels.size(), scheme == "rtsp" ? 1 : 10);
  for (std::size_t frame = 0; frame < levels.size(); ++frame) EXPECT_NEAR(levels[frame], 20 + 10 * frame, 3);
}

TEST(LiveStream, IsSentOverRtmpAsFlv) { expect_a_file_to_stream("rtmp", "-listen 1"); }
TEST(LiveStream, IsSentOverRtsp) { expect_a_file_to_stream("rtsp", "-rtsp_flags listen"); }

TEST(LiveStream, NoMessageHoldsAPasswordOrAKey) {
  const Scratch scratch;
  const LoopbackPort closed(SOCK_STREAM);
  const std::string file = make_steps(scratch, "steps.y4m", 1, "");
  const std::string rest = "://ann:secret1@" + closed.place() + "/app/secret2?token=secret3";
  for (const Arguments& arguments :
       std::vector<Arguments>{{file, "rtmp" + rest},
                              {file, "rtsp" + rest},
                              {"rtsp" + rest, scratch / "out.mp4"},
                              {"rtmp" + rest},
                              {file, scratch / "out.mp4", "rtmp" + rest},
                              {file, scratch / "out.mp4", "--depth", "http" + rest}}) {
    const Outcome outcome = run_lcdfx(arguments + words("-v --backend cpu"));
    EXPECT_NE(outcome.status, 0);
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr(closed.place()), Not(HasSubstr("secret"))));
  }
}

}  // namespace
}  // namespace lcdfx::test::live
