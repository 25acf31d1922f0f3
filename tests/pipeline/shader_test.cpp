#include "lcdfx/shader.hpp"

#include "media/pixel_formats.hpp"
#include "support/clips.hpp"

namespace lcdfx::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class PublicShader : public ClipTestOnBoth {
 protected:
  Shader shader(const Look& look) const {
    return backend_ == lcdfx::BackendChoice::kCuda ? Shader::on_cuda(look) : Shader::on_cpu(look);
  }
};
LCDFX_ON_CPU_AND_CUDA(On, PublicShader);

TEST_P(PublicShader, DrawsWhatAJobDoes) {
  const Probe input =
      probe(make("in.mkv", moving() + "-t 0.8 -vf fade=in:0:30 -c:v ffv1 -colorspace bt709 -color_range tv"));
  const std::string options = "mask=rgb quality=lossless night-vision glitch";
  const Probe output = filter("in.mkv", "out.mkv", options);
  Shader drawing = shader(job("", "", options).look);
  // The second pass shows that going back in time starts the gain afresh.
  for (int pass = 0; pass < 2; ++pass) {
    for (std::size_t i = 0; i < input.frames().size(); ++i) {
      const DecodedFrame& source = input.frames()[i];
      const DecodedFrame target{.frame = media::share(*source.frame)};
      ASSERT_GE(av_frame_make_writable(target.frame.get()), 0);
      drawing.shade(media::view_of(*source.frame), media::view_of(*target.frame), source.seconds);
      EXPECT_EQ(largest_difference(target, output.frames().at(i)), 0) << i;
    }
  }
}

TEST_P(PublicShader, RefusesFramesThatItCannotDraw) {
  std::vector<std::uint8_t> from(192);
  std::vector<std::uint8_t> to(192);
  const Frame source{
      .width = 8, .height = 8, .format = PixelFormat::rgb24(), .planes = {from.data()}, .stride_bytes = {24}};
  Frame target = source;
  target.planes = {to.data()};
  Shader drawing = shader({});
  const auto expect_refused = [&](const char* cause, const std::function<void(Frame&)>& spoil) {
    Frame spoiled = target;
    spoil(spoiled);
    EXPECT_THAT([&] { drawing.shade(source, spoiled); }, ThrowsMessage<Error>(HasSubstr(cause)));
  };
  expect_refused("each side", [](Frame& frame) { frame.width = 0; });
  expect_refused("each side", [](Frame& frame) { frame.height = kMaxSide + 1; });
  expect_refused("differ in size", [](Frame& frame) { frame.width = 7; });
  expect_refused("stride", [](Frame& frame) { frame.stride_bytes = {23}; });
  expect_refused("needs memory", [](Frame& frame) { frame.planes = {}; });
  expect_refused("pixel format", [](Frame& frame) { frame.format.bits = 17; });
  expect_refused("other memory", [&](Frame& frame) { frame.planes = source.planes; });
  EXPECT_THROW(drawing.shade(source, target, NAN), Error);
  EXPECT_THROW(
      drawing.shade(source, target, 0, {.data = from.data(), .stride_bytes = 4, .width = 8, .height = 8}),
      Error);
  EXPECT_THROW(drawing.set_look({.strength = 2}), Error);
  EXPECT_NO_THROW(drawing.shade(source, target));
}

}  // namespace
}  // namespace lcdfx::test
