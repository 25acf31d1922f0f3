#include "effect/accuracy.hpp"

#include <fmt/format.h>

namespace lcdfx::test {
namespace {

/// A sample's exact value: the mean over the target's pixels that share it.
reference::Judged<double> exact_sample(const Picture& target, const reference::Grid<reference::Pixel>& pixels,
                                       int channel, int left, int top) {
  const Size block = target.block(channel);
  reference::Judged<double> mean;
  for_each_pixel(block, [&](int x, int y) {
    const reference::Pixel& pixel = pixels.at(left + x, top + y);
    mean.value += pixel.value[channel] / (block.width * block.height);
    mean.in_doubt = mean.in_doubt || pixel.in_doubt;
  });
  return mean;
}

}  // namespace

void Accuracy::expect_accurate(const Scene& scene) {
  if (scene.threads != threads_) renderer_ = GetParam().backend()->make_renderer(scene.threads);
  threads_ = scene.threads;
  const std::vector<Picture> pictures = render(GetParam(), *renderer_, scene);
  const auto exact = reference::render(scene);
  ASSERT_EQ(pictures.size(), exact.size());
  for (std::size_t i = 0; i < pictures.size(); ++i) {
    SCOPED_TRACE(fmt::format("frame {}", i));
    expect_near(pictures[i], exact[i]);
  }
}

void Accuracy::expect_agreement(const Scene& scene) {
  const Picture picture = render(GetParam(), scene).at(0);
  const auto exact = reference::render(scene);
  for (const BackendChoice& choice : backend_choices()) {
    if (choice.name == GetParam().name || choice.backend() == nullptr) continue;
    SCOPED_TRACE("against " + choice.name);
    const Picture other = render(choice, scene).at(0);
    expect_near(picture, exact.at(0), &other);
  }
}

void Accuracy::expect_near(const Picture& picture, const reference::Grid<reference::Pixel>& pixels,
                           const Picture* other) {
  const int eight_bit_code = 1 << (picture.format().bits - 8);
  int wrong = 0;
  std::string first;
  for (int channel = 0; channel < picture.channels(); ++channel) {
    const Size block = picture.block(channel);
    for_each_pixel(picture.size(), [&](int x, int y) {
      if (x % block.width != 0 || y % block.height != 0) return;
      const reference::Judged<double> exact = exact_sample(picture, pixels, channel, x, y);
      ++samples_;
      if (exact.in_doubt) {
        ++samples_in_doubt_;
        return;
      }
      const double expected = other == nullptr ? exact.value : other->code(channel, x, y);
      const double error = (picture.code(channel, x, y) - expected) / eight_bit_code;
      worst_error_ = std::max(worst_error_, std::abs(error));
      summed_error_ += error;
      if (std::abs(error) <= 1 || wrong++ > 0) return;
      first = fmt::format("channel {} at ({}, {}) of {}x{} is {}, not {:.2f}", channel, x, y,
                          picture.size().width, picture.size().height, picture.code(channel, x, y), expected);
    });
  }
  EXPECT_EQ(wrong, 0) << first;
}

void Accuracy::TearDown() {
  if (samples_ == 0) return;
  EXPECT_LT(samples_in_doubt_ / samples_, 0.01);
  EXPECT_NEAR(summed_error_ / samples_, 0, 0.15) << "rounding leans to one side";
  RecordProperty("worst_error", fmt::format("{:.3f}", worst_error_));
  RecordProperty("share_in_doubt", fmt::format("{:.5f}", samples_in_doubt_ / samples_));
}

LCDFX_ON_EVERY_BACKEND(Accuracy);

}  // namespace lcdfx::test
