#include "support/clips.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "support/backends.hpp"
#include "support/failure.hpp"
#include "support/job_text.hpp"

namespace lcdfx::test {
namespace {

constexpr int kFirstGrey = 20;
constexpr int kGreyStep = 3;
constexpr int kBeepFrame = 30;

}  // namespace

std::string counting(Size size) {
  return fmt::format(
      "-f lavfi -i "
      "color=s=2x2:r=30:d=2,format=yuv420p,geq={}+{}*N:128:128,scale={}:{}:flags=neighbor,setsar=1 ",
      kFirstGrey, kGreyStep, size.width, size.height);
}

std::string beep() { return "-f lavfi -i sine=f=1000:r=48000:d=0.2,adelay=1000,apad=whole_dur=2 "; }

std::string moving() {
  return fmt::format("-f lavfi -i testsrc2=s={}x{}:r=30:d=2 ", kClipSize.width, kClipSize.height);
}

std::string quarters(Size size) {
  const auto channel = [](int c) {
    return fmt::format("'if(Y,if(X,{},{}),if(X,{},{}))'", kQuarters[3][c], kQuarters[2][c], kQuarters[1][c],
                       kQuarters[0][c]);
  };
  return fmt::format(
      "-f lavfi -i "
      "color=s=2x2:r=30:d=0.1,format=gbrp,geq=r={}:g={}:b={},scale={}:{}:flags=neighbor,format=gbrp,setsar="
      "1 ",
      channel(0), channel(1), channel(2), size.width, size.height);
}

std::vector<int> numbers_in(const Probe& file) {
  std::vector<int> found;
  for (const DecodedFrame& frame : file.frames()) {
    const double luma = 16 + frame.rgb(frame.size().width / 2, frame.size().height / 2)[1] * 219 / 255;
    found.push_back(static_cast<int>(std::lround((luma - kFirstGrey) / kGreyStep)));
  }
  return found;
}

std::vector<int> numbers(int first, int end) {
  std::vector<int> all(end - first);
  std::iota(all.begin(), all.end(), first);
  return all;
}

std::vector<double> sound_lags(const Probe& file, int track) {
  const std::vector<int> shown = numbers_in(file);
  const std::vector<double>& beeps = file.track(AVMEDIA_TYPE_AUDIO, track).beeps;
  std::vector<double> lags;
  for (std::size_t i = 0; i < shown.size(); ++i) {
    if (shown[i] == kBeepFrame) lags.push_back(beeps.at(lags.size()) - file.frames()[i].seconds);
  }
  return lags;
}

double quarters_error(const DecodedFrame& frame, std::array<int, 4> order) {
  double largest = 0;
  for (int place = 0; place < 4; ++place) {
    const Rgb seen = frame.rgb(frame.size().width * (1 + place % 2 * 2) / 4,
                               frame.size().height * (1 + place / 2 * 2) / 4);
    for (int c = 0; c < 3; ++c) largest = std::max(largest, std::abs(seen[c] - kQuarters[order[place]][c]));
  }
  return largest;
}

std::string ClipTest::make(const std::string& name, const std::string& arguments) {
  Arguments all = words(arguments);
  for (std::string& word : all) {
    std::error_code no_file;
    if (std::filesystem::is_regular_file(scratch_ / word, no_file)) word = scratch_ / word;
  }
  ffmpeg(all + Arguments{"file:" + scratch_ / name});
  return scratch_ / name;
}

Job ClipTest::job(const std::string& input, const std::string& output, const std::string& options) const {
  Job made = job_with(options);
  made.input.path = scratch_ / input;
  made.output.path = scratch_ / output;
  if (made.backend == lcdfx::BackendChoice::kAuto) made.backend = backend_;
  if (!made.depth.source.empty() && made.depth.source != "auto")
    made.depth.source = scratch_ / made.depth.source;
  return made;
}

Observer ClipTest::observer() {
  messages_.clear();
  return {.on_message = [this](Severity, const std::string& message) { messages_.push_back(message); }};
}

Probe ClipTest::filter(const std::string& input, const std::string& output, const std::string& options) {
  report_ = run(job(input, output, "overwrite mask=none " + options), observer());
  Probe result = probe(report_.output);
  EXPECT_EQ(result.faults, 0) << input << " to " << output;
  return result;
}

std::string ClipTest::refusal(const Job& refused) {
  return failure_of([&] { run(refused, observer()); });
}

void ClipTestOnBoth::SetUp() {
  if (GetParam() == "cpu") return;
  backend_ = lcdfx::BackendChoice::kCuda;
  skip_without_gpu();
}

}  // namespace lcdfx::test
