#include <sys/stat.h>

#include <fstream>
#include <future>

#include "fixture.hpp"

namespace lcdfx::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class DepthStreams : public DepthTest {
 protected:
  void SetUp() override {
    ASSERT_EQ(mkfifo(path_.c_str(), 0600), 0);
    writer_.open(path_, std::ios::in | std::ios::out);  // Opening for both does not wait for a reader.
    writer_ << y4m(kMapSize, 0, {}) << std::flush;
  }

  void send(int number) {
    writer_ << "FRAME\n" << std::string(depth::area_of(kMapSize), static_cast<char>(number)) << std::flush;
  }

  std::string path_ = scratch_ / "depth.fifo";
  std::fstream writer_;
};

TEST_F(DepthStreams, BesideALiveVideoTheLatestFrameIsUsedAndNothingWaits) {
  video_.live = true;
  send(1);
  const auto source = open(path_);
  const auto cursor = source->open_cursor();
  EXPECT_EQ(number_in(cursor->at(moment(0))), 1);
  EXPECT_EQ(number_in(cursor->at(moment(500))), 1);
  for (int number = 2; number <= 9; ++number) send(number);
  EXPECT_TRUE(eventually([&] { return number_in(cursor->at(moment(501))) == 9; }));
  EXPECT_THAT(warnings(), IsEmpty());
  // The source now closes while its writer is silent.
}

TEST_F(DepthStreams, LiveDepthThatEndsHoldsItsLastFrame) {
  video_.live = true;
  send(1);
  send(2);
  const auto source = open(path_);
  writer_.close();
  EXPECT_TRUE(eventually([&] { return !warnings().empty(); }));
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("the depth has ended; its last frame holds")));
  EXPECT_EQ(number_in(source->open_cursor()->at(moment(0))), 2);
}

TEST_F(DepthStreams, BesideAFileAPipeIsPairedByTimeAndLosesNothing) {
  send(0);
  const auto source = open(path_);
  EXPECT_TRUE(source->needs().one_cursor);
  const auto cursor = source->open_cursor();
  EXPECT_EQ(number_in(cursor->at(moment(0))), 0);
  const auto writing = std::async(std::launch::async, [&] {
    for (int number = 1; number < 100; ++number) send(number);
  });
  for (int number = 1; number < 50; ++number) EXPECT_EQ(number_in(cursor->at(moment(number))), number);
  EXPECT_EQ(number_in(cursor->at(moment(99))), 99);
}

TEST_F(DepthStreams, OnePipeCannotCarryBoth) {
  video_.input.path = "-";
  EXPECT_THAT(refusal("-"), HasSubstr("standard input already carries the video"));
}

}  // namespace
}  // namespace lcdfx::test
