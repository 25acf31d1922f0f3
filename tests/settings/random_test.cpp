#include <cmath>
#include <random>

#include "helpers.hpp"

namespace lcdfx::test {
namespace {

class RandomOptions : public testing::Test {
 protected:
  int below(int limit) { return static_cast<int>(random_() % limit); }

  /// Any number of digits, over many orders of magnitude.
  double positive() { return std::exp(std::uniform_real_distribution(-12.0, 9.0)(random_)); }

  std::string text_of(std::string_view letters, int longest) {
    std::string text(1 + below(longest), ' ');
    for (char& letter : text) letter = letters[random_() % letters.size()];
    return text;
  }

  static Job through_text(const Job& job) {
    Job copy;
    for (const Option& option : options()) option.set(copy, option.get(job));
    return copy;
  }

 private:
  std::mt19937 random_{7};
};

TEST_F(RandomOptions, AJobComesBackExactlyFromItsText) {
  for (int round = 0; round < 500; ++round) {
    Job job{.look = round % 2 == 0 ? unusual_look()
                                   : Look{.cell = Size{1 + below(kMaxSide), 1 + below(kMaxSide)}}};
    job.input = {.path = text_of(" a,:='\\\xff", 9), .start = positive(), .duration = positive()};
    job.depth.unit_metres = positive();
    job.look.palette = {{below(256) / 255.0, below(256) / 255.0, 0}, {1 / (1 + positive()), 1, 0}};
    job.look.fade.distance.clear();
    job.look.night_vision.ranges.clear();
    double seconds = 0;
    for (int left = below(6); left > 0; --left) {
      job.look.fade.distance.push_back({seconds, positive()});
      seconds += positive();
      job.look.night_vision.ranges.push_back(below(3) == 0 ? TimeRange{seconds}
                                                           : TimeRange{seconds, seconds + positive()});
      job.output.encoder_options[text_of("aA =:'\\", 5)] = text_of("aA =:'\\\n", 5);
    }
    ASSERT_EQ(through_text(job), job) << "round " << round;
  }
}

TEST_F(RandomOptions, ClockTimesAddUp) {
  for (int round = 0; round < 300; ++round) {
    const int hours = below(100);
    const int minutes = below(60);
    const int seconds = below(60);
    const std::string clock =
        std::to_string(hours) + ':' + std::to_string(minutes) + ':' + std::to_string(seconds) + ".25";
    const double expected = hours * 3600 + minutes * 60 + seconds + 0.25;
    ASSERT_EQ(job_with("start=" + clock).input.start, expected);
    ASSERT_EQ(look_with("night-vision-at=" + clock + '-').night_vision.ranges.at(0), TimeRange{expected});
  }
}

void expect_usable(const Look& look) {
  const Size cell = look.cell.value_or(Size{1, 1});
  EXPECT_TRUE(std::min(cell.width, cell.height) >= 1 && std::max(cell.width, cell.height) <= kMaxSide);
  double before = -1;
  for (const DistanceKeyframe& key : look.fade.distance) {
    EXPECT_TRUE(key.seconds > before && key.metres >= 0 && std::isfinite(key.seconds + key.metres));
    before = key.seconds;
  }
  for (const TimeRange& range : look.night_vision.ranges)
    EXPECT_TRUE(range.begin >= 0 && range.begin < range.end);
}

TEST_F(RandomOptions, GarbageIsRefusedOrMeansSomethingUsable) {
  using std::string_view_literals::operator""sv;
  for (const char* name : {"cell", "distance", "night-vision-at", "start", "depth-unit"}) {
    const Option& option = *find_option(name);
    int accepted = 0;
    for (int round = 0; round < 3000; ++round) {
      const std::string text = text_of(round % 4 == 0 ? "09.:,-+xe/ naif#\0\xff"sv : "0112359.:,-x"sv, 9);
      SCOPED_TRACE(option.name + '=' + text);
      Job job;
      if (refusal_of([&] { option.set(job, text); }) != "accepted") {
        ASSERT_EQ(job, Job());
        continue;
      }
      ++accepted;
      expect_usable(job.look);
      ASSERT_EQ(through_text(job), job);
    }
    EXPECT_GT(accepted, 50) << name;
  }
}

}  // namespace
}  // namespace lcdfx::test
