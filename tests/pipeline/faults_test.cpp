#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <future>

#include "media/overwriting.hpp"
#include "support/clips.hpp"

namespace lcdfx::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

/// While it lives, no file of this process can grow past a size.
class SmallDisk {
 public:
  explicit SmallDisk(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit small{bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &small);
  }
  ~SmallDisk() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  rlimit before_{};
  void (*handler_)(int);
};

class ThreadsFaults : public ClipTestOnBoth {
 protected:
  void make_input() { make("in.mp4", counting() + beep() + "-g 5"); }

  void expect_only_the_older_output(const std::string& name) {
    EXPECT_THAT(scratch_.names(), ElementsAre("in.mp4", name));
    EXPECT_EQ(read_file(scratch_ / name).substr(0, 8), "older");
  }

  /// Cancels a job once it has said that its depth ran out, which is some way into the video.
  Report cancel_midway(const std::string& output, const std::string& options) {
    Control control;
    return run(job("in.mp4", output, "overwrite mask=none depth=depth.mkv " + options),
               {.on_message = [&](Severity, const std::string&) { control.cancel(); }}, control);
  }
};
LCDFX_ON_CPU_AND_CUDA(Threads, ThreadsFaults);

TEST_P(ThreadsFaults, AnInputIsNeverOverwrittenUnderAnyName) {
  make_input();
  const std::string before = read_file(scratch_ / "in.mp4");
  fs::create_symlink("in.mp4", scratch_ / "soft.mp4");
  fs::create_hard_link(scratch_ / "in.mp4", scratch_ / "hard.mp4");
  fs::create_directory_symlink(".", scratch_ / "here");
  for (const char* name : {"in.mp4", "soft.mp4", "hard.mp4", "here/in.mp4"}) {
    EXPECT_THAT(refusal(job("in.mp4", name, "overwrite")), HasSubstr("is the input")) << name;
  }
  make("1.png", quarters() + "-frames:v 1");
  EXPECT_THAT(refusal(job("1.png", "%d.png", "overwrite")), HasSubstr("is the input"));
  EXPECT_THAT(refusal(job("1.png", "in.mp4", "overwrite depth=soft.mp4")), HasSubstr("is the input"));
  EXPECT_EQ(read_file(scratch_ / "in.mp4"), before);
}

TEST_P(ThreadsFaults, APartOfAPlaylistIsNeverOverwritten) {
  make("last part.ts", counting());
  fs::copy_file(scratch_ / "last part.ts", scratch_ / "first.ts");
  const std::string before = read_file(scratch_ / "last part.ts");
  scratch_.write("parts.ffconcat", "ffconcat version 1.0\nfile first.ts\nfile 'last part.ts'\n");
  scratch_.write("parts.m3u8",
                 "#EXTM3U\r\n#EXT-X-TARGETDURATION:9\r\n#EXTINF:1,\r\nfirst.ts\r\n"
                 "#EXTINF:1,\r\nlast part.ts\r\n#EXT-X-ENDLIST\r\n");
  scratch_.write("master.m3u8", "#EXTM3U\n#EXT-X-STREAM-INF:BANDWIDTH=1\nparts.m3u8\n");
  scratch_.write("header.m3u8", "#EXTM3U\n#EXT-X-MAP:URI=\"last part.ts\"\n./header.m3u8\n");
  for (const char* name : {"parts.ffconcat", "parts.m3u8", "master.m3u8", "header.m3u8"}) {
    EXPECT_THAT(refusal(job(name, "last part.ts", "overwrite")), HasSubstr("is the input")) << name;
  }
  EXPECT_EQ(read_file(scratch_ / "last part.ts"), before);

  scratch_.write("other.ts", "older");
  run(job("parts.m3u8", "other.ts", "overwrite"));
  EXPECT_NE(read_file(scratch_ / "other.ts"), "older");
}

TEST_P(ThreadsFaults, APartOfADashManifestIsNeverOverwritten) {
  make("whole.mpd", counting() + "-single_file 1");
  make("cut.mpd", counting() + "-seg_duration 1 -media_seg_name $Number%03d$.mp4 -init_seg_name init.mp4");
  for (const auto& [manifest, part] :
       {std::pair{"whole.mpd", "whole-stream0.mp4"}, {"cut.mpd", "init.mp4"}, {"cut.mpd", "001.mp4"}}) {
    EXPECT_THAT(refusal(job(manifest, part, "overwrite")), HasSubstr("is the input")) << part;
  }
  scratch_.write("other.mp4", "older");
  EXPECT_NO_THROW(media::refuse_overwriting({scratch_ / "cut.mpd"}, {.path = scratch_ / "other.mp4"}));
}

TEST_P(ThreadsFaults, AnOlderOutputIsReplacedOnlyWhenAskedAndKeepsItsLinkAndMode) {
  make_input();
  scratch_.write("out.mp4", "older");
  EXPECT_THAT(refusal(job("in.mp4", "out.mp4")), HasSubstr("-y"));
  expect_only_the_older_output("out.mp4");
  fs::permissions(scratch_ / "out.mp4", fs::perms::owner_all);
  fs::create_symlink("out.mp4", scratch_ / "link.mp4");
  filter("in.mp4", "link.mp4");
  EXPECT_EQ(probe(scratch_ / "out.mp4").frames().size(), 60);
  EXPECT_EQ(fs::status(scratch_ / "out.mp4").permissions(), fs::perms::owner_all);
}

TEST_P(ThreadsFaults, AFileThatAppearsMeanwhileIsLeftAlone) {
  make_input();
  const Report report = run(job("in.mp4", "out.mp4"),
                            {.on_start = [&](const lcdfx::Setup&) { scratch_.write("out.mp4", "newer"); }});
  EXPECT_EQ(read_file(scratch_ / "out.mp4"), "newer");
  EXPECT_EQ(probe(report.output).frames().size(), 60);
}

TEST_P(ThreadsFaults, AFullDiskLeavesAnOlderOutputAsItWas) {
  make("in.mp4", moving() + beep() + "-g 5");
  for (const std::string name : {"out.mp4", "out.mkv", "out.y4m", "out.png"}) {
    scratch_.write(name, "older");
    for (const std::string jobs : {"1", "3"}) {
      const Job doomed = job("in.mp4", name, "overwrite quality=lossless jobs=" + jobs);
      const std::string message = (SmallDisk(500), refusal(doomed));
      EXPECT_THAT(message, AllOf(HasSubstr(name), HasSubstr("too large")));
      expect_only_the_older_output(name);
    }
    fs::remove(scratch_ / name);
  }
}

TEST_P(ThreadsFaults, AnEncoderThatFailsMidwayLeavesAnOlderOutputAsItWas) {
  // MPEG-4 cannot code a pause of over a day, or in FFmpeg 5 an hour.
  make("in.mp4", counting() + "-vf setpts=PTS+gte(N\\,40)*90000/TB -fps_mode vfr");
  scratch_.write("out.mkv", "older");
  EXPECT_THAT(refusal(job("in.mp4", "out.mkv", "overwrite codec=mpeg4")), HasSubstr("the encoder mpeg4"));
  expect_only_the_older_output("out.mkv");
}

TEST_P(ThreadsFaults, AnObserversExceptionReachesTheCaller) {
  make_input();
  scratch_.write("out.mp4", "older");
  const auto raise = [](const auto&...) { throw std::logic_error("the caller's own"); };
  for (const Observer& thrower : {Observer{.on_start = raise}, Observer{.on_temporary_path = raise}}) {
    for (const std::string jobs : {"1", "3"}) {
      EXPECT_THROW(run(job("in.mp4", "out.mp4", "overwrite jobs=" + jobs), thrower), std::logic_error);
      expect_only_the_older_output("out.mp4");
    }
  }
}

TEST_P(ThreadsFaults, CancellingFinishesAPlayableFileBesideAnOlderOne) {
  make_input();
  make("depth.mkv", counting() + "-frames:v 35 -c:v ffv1");
  for (const std::string name : {"out.mp4", "out.partial.mp4", "out.partial-2.mp4"}) {
    const std::string older = read_file(scratch_ / "out.mp4");
    const Report report = cancel_midway("out.mp4", "jobs=1");
    EXPECT_TRUE(report.cancelled);
    EXPECT_EQ(report.output, scratch_ / name);
    const Probe output = probe(report.output);
    EXPECT_EQ(numbers_in(output), numbers(0, static_cast<int>(report.frames)));
    EXPECT_NEAR(output.tracks.at(1).end_seconds, output.tracks[0].end_seconds, 0.03);
    EXPECT_TRUE(older.empty() || read_file(scratch_ / "out.mp4") == older);
  }
}

TEST_P(ThreadsFaults, CancellingSeveralJobsLeavesNoGap) {
  make_input();
  make("depth.mkv", counting() + "-frames:v 25 -c:v ffv1");
  for (int attempt = 0; attempt < 4; ++attempt) {
    const Report report = cancel_midway("out.mkv", "jobs=3");
    if (report.frames == 0) continue;
    const Probe output = probe(report.output);
    EXPECT_EQ(output.faults, 0);
    EXPECT_EQ(numbers_in(output), numbers(0, static_cast<int>(report.frames)));
  }
}

TEST_P(ThreadsFaults, CancellingEndsTheWaitForASilentPipe) {
  ASSERT_EQ(mkfifo((scratch_ / "pipe").c_str(), 0600), 0);
  Control control;
  auto running = std::async(std::launch::async, [&] { return run(job("pipe", "out.mp4"), {}, control); });
  const int writer = open((scratch_ / "pipe").c_str(), O_WRONLY);
  control.cancel();
  EXPECT_TRUE(running.get().cancelled);
  close(writer);
  EXPECT_THAT(scratch_.names(), ElementsAre("pipe"));
}

TEST_P(ThreadsFaults, AClosedPipeIsAnErrorOfItsOwnKind) {
  make_input();
  ASSERT_EQ(mkfifo((scratch_ / "pipe").c_str(), 0600), 0);
  const int reader = open((scratch_ / "pipe").c_str(), O_RDONLY | O_NONBLOCK);
  try {
    run(job("in.mp4", "pipe"), {.on_start = [&](const lcdfx::Setup&) { close(reader); }});
    ADD_FAILURE() << "nothing was thrown";
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), Error::Kind::kOutputClosed) << error.what();
  }
}

TEST_P(ThreadsFaults, PipesCarrySoundInStep) {
  make("in.ts", counting() + beep() + "-c:v libx264 -c:a aac");
  for (const char* name : {"from", "to"}) ASSERT_EQ(mkfifo((scratch_ / name).c_str(), 0600), 0);
  for (const std::string format : {"matroska", "mp4", "mpegts", "flv"}) {
    SCOPED_TRACE(format);
    Process feeder({"cp", scratch_ / "in.ts", scratch_ / "from"});
    Process taker({"cat", scratch_ / "to"});
    run(job("from", "to", "mask=none format=" + format));
    const Probe output = probe(scratch_.write("taken", taker.wait().out));
    EXPECT_EQ(numbers_in(output), numbers(0, 60));
    EXPECT_THAT(sound_lags(output), ElementsAre(testing::DoubleNear(0, 0.004)));
  }
}

}  // namespace
}  // namespace lcdfx::test
