#include <csignal>
#include <random>
#include <thread>

#include "shards/long_job.hpp"

namespace lcdfx::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Crash : public LongJob {
 protected:
  [[nodiscard]] bool has_output() const { return std::filesystem::exists(job.output.path); }

  /// Runs the program with a limit on each file's size, which it meets as it would a full disk.
  [[nodiscard]] Outcome run_with_room_for(std::uintmax_t bytes) const {
    return run_program(Arguments{"prlimit", "--fsize=" + std::to_string(bytes)} + command());
  }
};

TEST_F(Crash, KillsAtRandomMomentsEndWithTheFramesTimesAndSoundOfAnUnbrokenRun) {
  const std::string unbroken = unbroken_contents();
  int kills = 0;
  for (const unsigned seed : {1, 2}) {
    std::mt19937 random(seed);
    std::filesystem::remove(job.output.path);
    // A moment is some more finished segments, or just the plan's beginning, and then a little time.
    for (bool whole = false; !whole; whole = has_output() && !std::filesystem::exists(folder())) {
      const std::vector<std::string> before = segment_files();
      const bool planned = std::filesystem::exists(folder() / "manifest.json");
      const std::size_t goal = std::filesystem::exists(folder()) ? before.size() + 1 + random() % 6 : 0;
      // Only the first run that plans may choose the cuts.
      Process process(command() + words(planned ? "-y --jobs " + std::to_string(1 + random() % 3) : "-y"));
      ASSERT_TRUE(eventually([&] {
        return process.err_so_far().find("Wrote") != std::string::npos ||
               (std::filesystem::exists(folder()) && segment_files().size() >= goal);
      })) << process.err_so_far();
      std::this_thread::sleep_for(std::chrono::microseconds(random() % (planned ? 10'000 : 60'000)));
      process.signal(SIGKILL);
      kills += process.wait().status == 128 + SIGKILL ? 1 : 0;
      if (has_output()) {
        EXPECT_EQ(contents_of(job.output.path), unbroken) << "seed " << seed;
      } else {
        EXPECT_THAT(segment_files(), testing::IsSupersetOf(before));
      }
    }
    EXPECT_THAT(scratch.names(), ElementsAre("in.mp4", "out.mp4"));
  }
  EXPECT_GE(kills, 2);
}

TEST_F(Crash, AnInterruptKeepsTheFolderAndSaysHowToGoOn) {
  Process process(command() + words("--quiet --encoder-options preset=placebo"));
  ASSERT_TRUE(eventually([&] { return !segment_files().empty(); }));
  process.signal(SIGINT);
  const Outcome outcome = process.wait();
  if (has_output()) GTEST_SKIP() << "the job ended before the signal came";
  EXPECT_EQ(outcome.status, 128 + SIGINT);
  EXPECT_THAT(outcome.err, HasSubstr("kept in " + folder().string() + "; run the same command to go on"));
  EXPECT_THAT(scratch.names(), ElementsAre("in.mp4", "out.mp4.lcdfx"));

  job.output.encoder_options = {{"preset", "placebo"}};
  EXPECT_LT(resume().frames, kFrames);
  EXPECT_THAT(scratch.names(), ElementsAre("in.mp4", "out.mp4"));
}

TEST_F(Crash, AFullDiskLosesNoFinishedSegment) {
  plan(1);
  shard(1);
  std::uintmax_t largest = 0;
  const std::vector<std::string> files = segment_files();
  for (const std::string& file : files) largest = std::max(largest, std::filesystem::file_size(file));
  std::filesystem::remove_all(folder());

  // No room for the manifest, then for the largest segment, then for the output.
  for (const std::uintmax_t room : {std::uintmax_t{1000}, largest - 1, largest + 1}) {
    const Outcome outcome = run_with_room_for(room);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("File too large"));
    EXPECT_EQ(outcome.err.find("segments are kept") != std::string::npos, room > 1000) << outcome.err;
    EXPECT_FALSE(has_output());
  }
  EXPECT_LT(resume().frames, kFrames);
  EXPECT_THAT(messages, testing::Not(testing::Contains(HasSubstr("damaged"))));
  EXPECT_EQ(contents_of(job.output.path), unbroken_contents());
  EXPECT_THAT(scratch.names(), ElementsAre("in.mp4", "out.mp4"));
}

}  // namespace
}  // namespace lcdfx::test
