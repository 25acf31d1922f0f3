#include <gmock/gmock.h>

#include "pipeline/gap_filler.hpp"

namespace lcdfx::test::live {
namespace {

using testing::ElementsAre;

TEST(Gaps, ARecordingRepeatsAndLeavesOutButIgnoresJitter) {
  pipeline::GapFiller filler(10, true);
  std::vector<std::int64_t> repeats;
  for (const double seconds : {5.0, 5.14, 5.16, 5.6, 5.61, 5.7, 900.0, 900.1})
    repeats.push_back(filler.repeats_before(seconds, 2));
  EXPECT_THAT(repeats, ElementsAre(0, 0, 0, 3, -1, 0, 0, 0));
}

TEST(Gaps, APipeMakesUpForASlowCameraButNotForItsOwnSlowness) {
  pipeline::GapFiller filler(10, false);
  EXPECT_EQ(filler.repeats_before(0, 0), 0);
  EXPECT_EQ(filler.repeats_before(0.3, 0), 2);
  EXPECT_EQ(filler.repeats_before(0.8, 4), 0);
  EXPECT_EQ(filler.repeats_before(0.81, 7), 0);
  EXPECT_EQ(filler.repeats_before(1.21, 7), 0);
}

}  // namespace
}  // namespace lcdfx::test::live
