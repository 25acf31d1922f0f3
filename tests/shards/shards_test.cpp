#include <future>

#include "shards/long_job.hpp"
#include "shards/segment_store.hpp"

namespace lcdfx::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

class Shards : public LongJob {
 protected:
  std::string join_failure() {
    return failure_of([&] { join(); });
  }

  /// A shard's first segment has the shard's number, less one.
  [[nodiscard]] std::string first_file_of(int number) const { return segment_files().at(number - 1); }
};
using ThreadsOfShards = Shards;

TEST_F(Shards, JoinInAnyOrderToWhatAPlainRunGives) {
  job.output.quality = Quality::kLossless;
  job.input.duration = 20;
  for (const auto& [name, codec] :
       Dictionary{{"a.mp4", "hevc"}, {"b.mkv", "ffv1"}, {"c.webm", "vp9"}, {"d.ts", "h264"}}) {
    job.output.codec = codec;
    job.output.path = scratch / name;
    EXPECT_EQ(plan(3).frames, 100);
    for (const int number : {3, 1, 2}) EXPECT_NEAR(shard(number).frames, 33, 15);
    EXPECT_EQ(shard(1).frames, 0);
    EXPECT_EQ(join().frames, 100);
    EXPECT_FALSE(fs::exists(folder()));

    Job plain = job;
    plain.output.path = scratch / ("plain-" + name);
    plain.jobs = 1;
    run(plain);
    EXPECT_EQ(contents_of(job.output.path), contents_of(plain.output.path)) << name;
  }
}

TEST_F(ThreadsOfShards, MayRenderTheSameShardAtOnce) {
  plan(1);
  const auto render = [&] { return render_shard(job, 1, {}, control); };
  auto twin = std::async(std::launch::async, render);
  EXPECT_FALSE(render().cancelled);
  EXPECT_FALSE(twin.get().cancelled);
  join();
  EXPECT_EQ(contents_of(job.output.path), unbroken_contents());
}

TEST_F(Shards, JoinNamesThoseThatAreMissingDamagedOrDifferent) {
  plan(5);
  shard(4);
  EXPECT_THAT(join_failure(), HasSubstr("shards 1-3, 5 are missing"));
  for (const int number : {1, 2, 3, 5}) shard(number);

  flip_byte(first_file_of(2), fs::file_size(first_file_of(2)) - 100);
  flip_byte(first_file_of(5), fs::file_size(first_file_of(5)) - 100);
  EXPECT_THAT(join_failure(), HasSubstr("shards 2, 5 are damaged"));
  for (const int number : {2, 5}) shard(number);

  shards::Manifest other = shards::read_manifest(job.output.path).value();
  other.stream["stream header"] += "00";
  shards::SegmentFileWriter({first_file_of(3), scratch.folder()}, segment_header(other, 2)).commit();
  EXPECT_THAT(join_failure(), HasSubstr("shard 3 is encoded differently (another stream header)"));
  EXPECT_FALSE(fs::exists(job.output.path));
  shard(3);
  EXPECT_EQ(join().frames, kFrames);
}

TEST_F(Shards, RefuseToRenderWithAnEncoderThatDiffersFromThePlan) {
  plan(1);
  shards::Manifest manifest = shards::read_manifest(job.output.path).value();
  manifest.stream["reordered frames"] = "9";
  scratch.write("out.mp4.lcdfx/manifest.json", manifest_text(manifest));
  EXPECT_THAT(failure_of([&] { shard(1); }),
              HasSubstr("does not match the plan (reordered frames 2, not 9)"));
}

TEST_F(Shards, RefuseAnInputThatChangedAfterThePlan) {
  plan(1);
  shard(1);
  scratch.write("in.mp4", clip_bytes() + std::string(8, '\0'));
  EXPECT_THAT(failure_of([&] { shard(1); }), HasSubstr("another input file"));
  EXPECT_THAT(join_failure(), HasSubstr("another input file"));
}

TEST_F(Shards, CanBeDealtAgainAndOutnumberTheSegments) {
  plan(2);
  const std::int64_t done = shard(1).frames;
  plan(100);
  EXPECT_THAT(messages, testing::Contains(HasSubstr("of the 100 shards")));
  EXPECT_EQ(shard(100).frames, 0);
  EXPECT_EQ(resume().frames, kFrames - done);
}

TEST_F(Shards, RunAsCommands) {
  const std::string output = scratch.write("out.mp4", "older");
  const auto expect = [](const Arguments& arguments, int status, const std::string& said) {
    const Outcome outcome = run_lcdfx(arguments);
    EXPECT_EQ(outcome.status, status) << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr(said));
  };
  expect({"shard", output, "1"}, 2, "no plan is in");
  expect({"plan", job.input.path, output}, 2, "--shards N");
  expect({"plan", job.input.path, output, "--shards", "2x"}, 2, "not '2x'");
  expect({"plan", job.input.path, output, "--shards", "2"}, 2, "add -y");
  expect({"plan", job.input.path, output, "--shards", "2", "-y"}, 0, "Planned 300 frames");
  expect({"shard", output, "3"}, 2, "shards 1 to 2");
  expect({"shard", output, "2", "--backend", "cpu", "--jobs", "1"}, 0, "frames in");
  expect({"join", output}, 1, "shard 1 is missing");
  EXPECT_EQ(read_file(output), "older");

  fs::rename(job.input.path, scratch / "moved.mp4");
  expect({"shard", output, "1", "--backend", "cpu", "--input", scratch / "moved.mp4"}, 0, "frames in");
  expect({"join", output, "--input", scratch / "moved.mp4"}, 0, "300 frames");
  EXPECT_THAT(scratch.names(), ElementsAre("moved.mp4", "out.mp4"));
}

}  // namespace
}  // namespace lcdfx::test
