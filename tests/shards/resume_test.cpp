#include <thread>

#include "lcdfx/options.hpp"
#include "shards/long_job.hpp"
#include "shards/work_folder.hpp"

namespace lcdfx::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

class Resume : public LongJob {
 protected:
  std::string refusal() {
    return failure_of([&] { resume(); });
  }
};
using ThreadsOfResume = Resume;

TEST_F(ThreadsOfResume, GiveWhatAPlainRunGives) {
  job.output.quality = Quality::kLossless;
  job.input.start = 7.3;
  job.input.duration = 40;
  const Report report = resume();
  EXPECT_EQ(report.frames, 200);
  EXPECT_EQ(report.output, job.output.path);
  EXPECT_EQ(report.output_bytes, fs::file_size(job.output.path));
  EXPECT_THAT(scratch.names(), ElementsAre("in.mp4", "out.mp4"));

  job.output.path = scratch / "plain.mp4";
  job.jobs = 1;
  run(job);
  EXPECT_EQ(contents_of(scratch / "out.mp4"), contents_of(scratch / "plain.mp4"));
}

TEST_F(ThreadsOfResume, StopWhenCancelledAndLeaveAnOlderOutputAlone) {
  scratch.write("out.mp4", "older");
  job.output.overwrite = true;
  observer.on_start = [&](const lcdfx::Setup&) { control.cancel(); };
  const Report report = resume();
  EXPECT_TRUE(report.cancelled);
  EXPECT_EQ(report.output, folder());
  EXPECT_EQ(read_file(job.output.path), "older");

  Control afresh;
  EXPECT_FALSE(run_resumable(job, {}, afresh).cancelled);
  EXPECT_EQ(contents_of(job.output.path), unbroken_contents());
}

TEST_F(Resume, RedoesOnlyWhatIsMissingOrDamagedWithAnyNumberOfJobs) {
  const std::string unbroken = unbroken_contents();
  plan(1);
  shard(1);
  const std::vector<std::string> files = segment_files();
  const shards::Manifest manifest = shards::read_manifest(job.output.path).value();
  ASSERT_GT(files.size(), 5);
  flip_byte(files[0], fs::file_size(files[0]) / 2);
  fs::resize_file(files[1], fs::file_size(files[1]) - 1);
  fs::remove(files[2]);
  fs::copy_file(files[4], files[3], fs::copy_options::overwrite_existing);

  job.jobs = 1;
  EXPECT_EQ(resume().frames, manifest.segments[4].cut.first_number);
  EXPECT_THAT(messages, Contains(files[0] + ": damaged, so it is rendered again"));
  EXPECT_EQ(contents_of(job.output.path), unbroken);
}

TEST_F(Resume, CountsWhatIsDoneInItsProgress) {
  plan(2);
  const double done = static_cast<double>(shard(1).frames) / kFrames;
  std::optional<Progress> seen;
  observer.on_progress = [&](const Progress& progress) { seen = progress; };
  resume();
  ASSERT_TRUE(seen);
  EXPECT_DOUBLE_EQ(seen->resumed_fraction, done);
  EXPECT_NEAR(seen->fraction.value(), done + static_cast<double>(seen->frames) / kFrames, 1e-9);
}

TEST_F(Resume, MakesSegmentsOfAboutTenSeconds) {
  job.jobs.reset();
  plan(1);
  const shards::Manifest manifest = shards::read_manifest(job.output.path).value();
  EXPECT_EQ(manifest.frames(), kFrames);
  for (const shards::PlannedSegment& segment : manifest.segments) EXPECT_LE(segment.frames, 5 * 13);
}

TEST_F(Resume, NamesChangedSettingsAndKeepsTheWork) {
  plan(2);
  shard(1);
  const std::vector<std::string> kept = segment_files();
  set_options(job, {{"cell", "8"}, {"codec", "hevc"}});
  EXPECT_THAT(refusal(), AllOf(HasSubstr("--cell 4 (now 8)"), HasSubstr("--codec unset (now hevc)")));
  EXPECT_EQ(segment_files(), kept);
}

TEST_F(Resume, NoticesAnEditAnywhereInTheInput) {
  plan(1);
  const fs::file_time_type modified = fs::last_write_time(job.input.path);
  const std::uintmax_t between_samples = fs::file_size(job.input.path) / 4;
  flip_byte(job.input.path, between_samples);
  EXPECT_THAT(refusal(), HasSubstr("another input file than " + job.input.path));

  flip_byte(job.input.path, between_samples);
  flip_byte(job.input.path, fs::file_size(job.input.path) / 2);
  fs::last_write_time(job.input.path, modified);
  EXPECT_THAT(refusal(), HasSubstr("another input file"));
}

TEST_F(Resume, NoticesAChangedMaskOrDepth) {
  const auto picture = [&](const std::string& name, char grey) {
    return scratch.write(name, "P5 4 3 255\n" + std::string(11, grey) + '\x20');
  };
  job.look.mask = picture("mask.pgm", 'a');
  job.depth.source = picture("depth.pgm", 'b');
  plan(1);
  picture("mask.pgm", 'c');
  EXPECT_THAT(refusal(), HasSubstr("another mask file"));
  picture("mask.pgm", 'a');
  picture("depth.pgm", 'c');
  EXPECT_THAT(refusal(), HasSubstr("another depth file"));

  fs::remove(job.look.mask);
  job.look.mask = picture("moved-mask.pgm", 'a');
  job.depth.source = picture("moved-depth.pgm", 'b');
  EXPECT_EQ(resume().frames, kFrames);
}

TEST_F(Resume, TakesACopyOfTheInputUnderAnyName) {
  plan(2);
  const std::int64_t done = shard(2).frames;
  fs::remove(job.input.path);
  job.input.path = scratch.write("caf\xe9 \"%d\".mp4", clip_bytes());
  plan(2);
  EXPECT_EQ(planned_job(job.output.path).input.path, job.input.path);
  EXPECT_EQ(resume().frames, kFrames - done);
}

TEST_F(Resume, DoesNotShareAFolder) {
  plan(1);
  for (const auto access : {shards::WorkFolder::Access::kAlone, shards::WorkFolder::Access::kShared}) {
    const shards::WorkFolder other_run(job.output.path, access, observer.on_message);
    EXPECT_THAT(refusal(), HasSubstr("in use by another lcdfx"));
    EXPECT_THAT(failure_of([&] { join(); }), HasSubstr("in use by another lcdfx"));
  }
  EXPECT_EQ(resume().frames, kFrames);
}

TEST_F(Resume, RemovesNothingThatIsNotItsOwn) {
  fs::create_directory(folder());
  const std::string notes = scratch.write("out.mp4.lcdfx/notes.txt", "mine");
  EXPECT_THAT(refusal(), HasSubstr("is not a work folder of lcdfx's"));
  EXPECT_EQ(std::distance(fs::directory_iterator(folder()), {}), 1);

  fs::remove(notes);
  plan(1);
  scratch.write("out.mp4.lcdfx/notes.txt", "mine");
  resume();
  EXPECT_EQ(read_file(notes), "mine");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder()), {}), 1);
  EXPECT_THAT(messages, Contains(HasSubstr("left in place")));
}

TEST_F(Resume, SaysWhatCannotBeCutAndLeavesNothing) {
  const Job usual = job;
  const auto refusal_with = [&](const std::vector<Setting>& settings) {
    job = usual;
    set_options(job, settings);
    return refusal();
  };
  ffmpeg({"-i", job.input.path, "-c:v", "copy", scratch / "raw.h264"});
  EXPECT_THAT(refusal_with({{"input", "-"}}), HasSubstr("standard input: cannot be cut into segments"));
  EXPECT_THAT(refusal_with({{"input", scratch / "raw.h264"}}), HasSubstr("timestamps"));
  EXPECT_THAT(refusal_with({{"input", scratch / "absent.mp4"}}), HasSubstr("No such file"));
  EXPECT_THAT(refusal_with({{"output", scratch / "out.gif"}}), HasSubstr("gif writes cannot be joined"));
  EXPECT_THAT(refusal_with({{"output", scratch / "%d.png"}}), HasSubstr("write one video file"));
  EXPECT_THAT(refusal_with({{"output", scratch / "out.y4m"}}), HasSubstr("cannot write YUV4MPEG"));
  EXPECT_THAT(refusal_with({{"output", "-"}}), HasSubstr("write one video file"));
  EXPECT_THAT(refusal_with({{"start", "100"}}), HasSubstr("no frame lies in the part"));
  EXPECT_THAT(scratch.names(), ElementsAre("in.mp4", "raw.h264"));
}

}  // namespace
}  // namespace lcdfx::test
