#include "support/clips.hpp"

namespace lcdfx::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pointwise;

class Outputs : public ClipTestOnBoth {};
LCDFX_ON_CPU_AND_CUDA(On, Outputs);

struct Form {
  const char *name, *options, *codec, *pixel_format;
};

TEST_P(Outputs, EveryContainerAndCodecKeepsFramesAndColours) {
  make("in.mp4", quarters() + "-pix_fmt yuv420p -qp 0");
  for (const Form& form : {Form{"out.mp4", "", "h264", "yuv420p"},
                           {"out.mov", "", "h264", "yuv420p"},
                           {"out.mkv", "", "h264", "yuv420p"},
                           {"out.ts", "", "h264", "yuv420p"},
                           {"out.flv", "", "h264", "yuv420p"},
                           {"out.webm", "", "vp9", "yuv420p"},
                           {"out.y4m", "", "rawvideo", "yuv420p"},
                           {"out.gif", "", "gif", "bgra"},
                           {"out.mp4", "codec=hevc", "hevc", "yuv420p"},
                           {"out.mp4", "codec=av1", "av1", "yuv420p"},
                           {"out.mp4", "codec=vp9", "vp9", "yuv420p"},
                           {"out.mov", "codec=prores", "prores", "yuv422p10le"},
                           {"out.mkv", "codec=ffv1", "ffv1", "yuv420p"},
                           {"out.mkv", "pix-fmt=yuv444p10le", "h264", "yuv444p10le"},
                           {"out.y4m", "pix-fmt=yuv420p10le", "rawvideo", "yuv420p10le"},
                           {"out.mkv", "codec=ffv1 pix-fmt=yuv411p", "ffv1", "yuv411p"},
                           {"%03d.png", "", "png", "rgb24"},
                           {"%03d.jpg", "", "mjpeg", "yuvj444p"}}) {
    SCOPED_TRACE(std::string(form.name) + " " + form.options);
    const Probe output = filter("in.mp4", form.name, form.options);
    EXPECT_THAT(output.codecs(), ElementsAre(form.codec));
    ASSERT_EQ(output.frames().size(), 3);
    EXPECT_EQ(output.frames()[0].pixel_format(), form.pixel_format);
    EXPECT_LT(quarters_error(output.frames()[2]), 5);
    EXPECT_THAT(messages_, IsEmpty());
  }
}

TEST_P(Outputs, ProResKeepsSmallSubpixels) {
  make("in.mp4", moving() + "-frames:v 1");
  const Probe exact = filter("in.mp4", "out.mkv", "mask=rgb codec=ffv1 pix-fmt=yuv422p10le");
  const Probe prores = filter("in.mp4", "out.mov", "mask=rgb codec=prores");
  EXPECT_LT(largest_difference(exact.frames().at(0), prores.frames().at(0)), 50);
}

TEST_P(Outputs, Ffv1LosesNothingAtAnySize) {
  for (const std::string size : {"642x486", "643x483", "1281x719"}) {
    make("in.y4m", "-f lavfi -i testsrc=s=" + size + " -frames:v 1 -pix_fmt yuv420p");
    const Probe raw = filter("in.y4m", "out.y4m", "mask=rgb");
    const Probe coded = filter("in.y4m", "out.mkv", "mask=rgb quality=lossless");
    EXPECT_EQ(largest_difference(raw.frames().at(0), coded.frames().at(0)), 0) << size;
  }
}

TEST_P(Outputs, AGifKeepsItsFramesInOrder) {
  make("in.mp4", counting());
  EXPECT_EQ(numbers_in(filter("in.mp4", "out.gif")), numbers(0, 60));
}

TEST_P(Outputs, APictureIsOneFrame) {
  make("in.mp4", quarters() + "-pix_fmt yuv420p -qp 0");
  for (const char* name : {"out.png", "out.jpg", "out.bmp", "out.tiff", "out.webp"}) {
    const Probe output = filter("in.mp4", name);
    ASSERT_EQ(output.frames().size(), 1) << name;
    EXPECT_LT(quarters_error(output.frames()[0]), 5) << name;
  }
}

TEST_P(Outputs, NumberedPicturesGoOutAndComeBack) {
  make("in.mp4", counting());
  filter("in.mp4", "%02d.png", "start=1 duration=0.1");
  EXPECT_THAT(scratch_.names(), ElementsAre("01.png", "02.png", "03.png", "in.mp4"));
  const Probe output = filter("%02d.png", "out.mp4", "input-options=framerate=10");
  EXPECT_EQ(numbers_in(output), numbers(30, 33));
  EXPECT_THAT(output.frame_times(), Pointwise(DoubleNear(0.001), {0.0, 0.1, 0.2}));
}

TEST_P(Outputs, TheDefaultMp4SuitsBrowsers) {
  make("in.mkv", quarters() + "-pix_fmt yuv444p10 -c:v ffv1");
  const Probe output = filter("in.mkv", "out.mp4");
  EXPECT_EQ(output.frames().at(0).pixel_format(), "yuv420p");
  EXPECT_EQ(output.frames().at(0).frame->chroma_location, AVCHROMA_LOC_CENTER);
  const std::string bytes = read_file(report_.output);
  EXPECT_LT(bytes.find("moov"), bytes.find("mdat"));
  EXPECT_EQ(filter("in.mkv", "out.mkv", "quality=lossless").frames().at(0).pixel_format(), "yuv444p10le");
}

TEST_P(Outputs, TransparencyIsKeptWhereItCanBe) {
  make("in.webm",
       "-f lavfi -i color=s=192x144:d=0.08,format=yuva420p,geq=128:128:128:255*gte(X\\,96) -lossless 1");
  for (const char* name : {"out.webm", "out.mov", "out.mkv", "out.png", "out.gif"}) {
    const Probe output = filter("in.webm", name);
    const DecodedFrame& frame = output.frames().at(0);
    ASSERT_THAT(frame.pixel_format(), HasSubstr("a")) << name;
    EXPECT_LE(frame.sample(3, 20, 72), 2) << name;
    EXPECT_GE(frame.sample(3, 170, 72), 253) << name;
    EXPECT_THAT(messages_, IsEmpty()) << name;
  }
  filter("in.webm", "out.mp4");
  EXPECT_THAT(messages_, ElementsAre(HasSubstr("transparency")));
}

TEST_P(Outputs, AFastGifDropsFramesRatherThanSlowingDown) {
  make("in.mp4", counting({16, 16}) + "-vf setpts=N/60/TB -r 60");
  const Probe output = filter("in.mp4", "out.gif");
  EXPECT_EQ(output.frames().size(), 50);
  EXPECT_NEAR(output.frame_times().back(), 0.98, 0.001);
}

TEST_P(Outputs, OneFrameIsAVideoInEveryCodec) {
  make("in.png", quarters() + "-frames:v 1");
  for (const std::string codec : {"h264", "hevc", "av1", "vp9"}) {
    const Probe output = filter("in.png", "out.mp4", "codec=" + codec);
    ASSERT_EQ(output.frames().size(), 1) << codec;
    EXPECT_EQ(output.frames()[0].seconds, 0) << codec;
  }
}

TEST_P(Outputs, WhatCannotBeWrittenIsRefusedBeforeAnyFileIsMade) {
  make("in.png", quarters() + "-frames:v 1");
  EXPECT_THAT(refusal(job("in.png", "out.xyz")), HasSubstr("names no format"));
  EXPECT_THAT(refusal(job("in.png", "out.wav")), HasSubstr("holds no video"));
  EXPECT_THAT(refusal(job("in.png", "out.webm", "codec=h264")), HasSubstr("cannot hold h264"));
  EXPECT_THAT(refusal(job("in.png", "out.mp4", "codec=libx264 pix-fmt=pal8")),
              HasSubstr("does not take pal8"));
  EXPECT_THAT(refusal(job("in.png", "out.mp4", "encoder-options=crff=1")), HasSubstr("crff"));
  EXPECT_THAT(refusal(job("in.png", "missing/out.mp4")), HasSubstr("folder"));
  EXPECT_THAT(scratch_.names(), ElementsAre("in.png"));
}

}  // namespace
}  // namespace lcdfx::test
