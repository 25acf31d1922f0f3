#include <fmt/core.h>

#include "media/versions.hpp"
#include "support/clips.hpp"

namespace lcdfx::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Rounding to Y'CbCr, a lossy codec and the way back.
constexpr double kLossy = 5;

class Pictures : public ClipTestOnBoth {
 protected:
  DecodedFrame first_frame(const std::string& input, const std::string& output,
                           const std::string& options = "") {
    Probe file = filter(input, output, options);
    return std::move(file.tracks.at(0).frames.at(0));
  }
};
LCDFX_ON_CPU_AND_CUDA(On, Pictures);

/// Writes a, b, c and d of the display matrix in an MP4 file's first track header.
std::string with_matrix(std::string file, std::array<int, 4> turn) {
  const std::size_t matrix = file.find("tkhd") + 44;
  for (const auto& [index, cell] : {std::pair{0, 0}, {1, 1}, {2, 3}, {3, 4}}) {
    file.replace(matrix + 4UL * cell, 2,
                 {static_cast<char>(turn[index] >> 8), static_cast<char>(turn[index])});
  }
  return file;
}

TEST_P(Pictures, EveryTurnAndMirrorComesOutUpright) {
  const std::string plain = read_file(make("plain.mp4", quarters() + "-pix_fmt yuv420p"));
  const std::map<std::array<int, 4>, std::array<int, 4>> orders{
      {{0, 1, -1, 0}, {2, 0, 3, 1}}, {{-1, 0, 0, -1}, {3, 2, 1, 0}}, {{0, -1, 1, 0}, {1, 3, 0, 2}},
      {{-1, 0, 0, 1}, {1, 0, 3, 2}}, {{1, 0, 0, -1}, {2, 3, 0, 1}},  {{0, 1, 1, 0}, {0, 2, 1, 3}},
      {{0, -1, -1, 0}, {3, 1, 2, 0}}};
  for (const auto& [turn, order] : orders) {
    scratch_.write("in.mp4", with_matrix(plain, turn));
    const DecodedFrame frame = first_frame("in.mp4", "out.mp4");
    EXPECT_EQ(frame.size(), (turn[0] == 0 ? Size{144, 192} : kClipSize));
    EXPECT_LT(quarters_error(frame, order), kLossy) << testing::PrintToString(turn);
  }
}

TEST_P(Pictures, StripesAndDepthTurnWithThePicture) {
  scratch_.write("in.mp4",
                 with_matrix(read_file(make("plain.mp4", counting() + "-ss 1 -frames:v 1")), {0, 1, -1, 0}));
  const DecodedFrame striped = first_frame("in.mp4", "out.png", "mask=rgb cell=12");
  for (int channel = 0; channel < 3; ++channel) {
    const Rgb stripe = striped.rgb(4 * channel + 1, 4);
    EXPECT_GT(stripe[channel], 2 * stripe[(channel + 1) % 3]);
  }
  // Near on the stored picture's left, which is the top once upright.
  make("depth.png", "-f lavfi -i color=s=192x144,format=gray,geq=255*gte(X\\,96) -frames:v 1");
  const DecodedFrame fade = first_frame("in.mp4", "out.png", "depth=depth.png show-depth");
  EXPECT_EQ(fade.sample(0, 120, 20), 0);
  EXPECT_EQ(fade.sample(0, 20, 170), 255);
}

TEST_P(Pictures, APhotographIsTurnedAsItsExifSays) {
  using namespace std::string_literals;
  std::string jpeg = read_file(make("plain.jpg", quarters() + "-frames:v 1 -q:v 1"));
  jpeg.insert(2,
              "\xff\xe1\0\x22"
              "Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0"s);
  scratch_.write("IN.JPG", jpeg);
  EXPECT_LT(quarters_error(first_frame("IN.JPG", "out.png"), {2, 0, 3, 1}), kLossy);
}

TEST_P(Pictures, OddSizesAreEvenedOnlyWhereTheEncoderNeedsIt) {
  make("in.webm", quarters({193, 145}) + "-pix_fmt yuv420p -lossless 1");
  EXPECT_EQ(first_frame("in.webm", "out.webm").size(), (Size{193, 145}));
  const DecodedFrame evened = first_frame("in.webm", "out.mp4", "quality=lossless");
  EXPECT_EQ(evened.size(), (Size{194, 146}));
  EXPECT_EQ(evened.rgb(193, 145), evened.rgb(192, 144));
  EXPECT_THAT(messages_, ElementsAre(HasSubstr("194x146")));
}

TEST_P(Pictures, TinyFramesWork) {
  make("dot.mkv", "-f lavfi -i testsrc=s=1x1:d=0.2 -c:v ffv1");
  make("line.y4m", "-f lavfi -i testsrc=s=8x2:d=0.2 -vf setfield=tff -pix_fmt yuv420p");
  for (const char* input : {"dot.mkv", "line.y4m"}) {
    for (const char* output : {"out.mp4", "out.webm", "out.y4m"})
      EXPECT_EQ(filter(input, output).frames().size(), 5);
  }
}

TEST_P(Pictures, PixelsKeepTheirShape) {
  make("in.mp4", quarters() + "-vf setsar=4/3 -pix_fmt yuv420p");
  for (const char* name : {"out.mp4", "out.mkv", "out.webm", "out.y4m"}) {
    EXPECT_NEAR(filter("in.mp4", name).tracks[0].pixel_aspect, 4.0 / 3, 0.001) << name;
  }
  EXPECT_EQ(first_frame("in.mp4", "out.png").size(), (Size{256, 144}));
}

TEST_P(Pictures, ACropAtTheLeftAndTopIsHonoured) {
  make("in.mp4",
       quarters() + "-vf pad=224:160:32:16 -pix_fmt yuv420p -bsf:v h264_metadata=crop_left=32:crop_top=16");
  const DecodedFrame frame = first_frame("in.mp4", "out.png");
  EXPECT_EQ(frame.size(), kClipSize);
  EXPECT_NEAR(frame.rgb(0, 0)[0], kQuarters[0][0], kLossy);
}

TEST_P(Pictures, AChangeOfSizeOrFormatIsFittedToTheFirst) {
  std::string joined;
  for (const auto& [size, format] :
       {std::pair{kClipSize, "yuv420p"}, {{384, 288}, "yuv444p10"}, {{144, 144}, "yuv420p"}}) {
    joined += read_file(make("part.h264", quarters(size) + "-pix_fmt " + format));
  }
  scratch_.write("in.h264", joined);
  const Probe output = filter("in.h264", "out.mp4");
  ASSERT_EQ(output.frames().size(), 9);
  for (const DecodedFrame& frame : output.frames()) EXPECT_LT(quarters_error(frame), kLossy);
  EXPECT_NEAR(output.frames().back().rgb(4, 72)[0], 0, kLossy);
}

TEST_P(Pictures, AChangeOfPixelShapeAloneIsFittedToo) {
  scratch_.write("in.h264", read_file(make("square.h264", quarters() + "-pix_fmt yuv420p")) +
                                read_file(make("wide.h264", quarters() + "-vf setsar=3/2 -pix_fmt yuv420p")));
  const Probe output = filter("in.h264", "out.mp4");
  ASSERT_EQ(output.frames().size(), 6);
  EXPECT_NEAR(output.frames().front().rgb(48, 16)[0], kQuarters[0][0], kLossy);
  // Two thirds as high, between bars of 24 pixels.
  EXPECT_NEAR(output.frames().back().rgb(48, 16)[0], 0, kLossy);
  EXPECT_NEAR(output.frames().back().rgb(48, 32)[0], kQuarters[0][0], kLossy);
}

TEST_P(Pictures, ExrHoldsLinearLight) {
  // 128 of 255 in sRGB is 21.6% of the light, which FFmpeg alone reads and writes as 55.
  make("grey.exr",
       "-f lavfi -i color=0x373737:s=192x144,format=rgb24,format=gbrp16le -frames:v 1 -pix_fmt gbrpf32le");
  for (const char* name : {"out.png", "out.mp4"}) {
    const DecodedFrame frame = first_frame("grey.exr", name);
    EXPECT_NEAR(frame.rgb(96, 72)[1], 128, 2) << name;
    EXPECT_NE(frame.frame->color_trc, AVCOL_TRC_LINEAR) << name;
  }
  make("in.png", quarters() + "-frames:v 1");
  filter("in.png", "out.exr");
  EXPECT_LT(quarters_error(first_frame("out.exr", "out.png")), 2);
}

TEST_P(Pictures, EveryMatrixAndRangeGivesTheSameColours) {
  struct Kind {
    Size size;
    const char *matrix, *range, *tag;
  };
  for (const Kind& kind : {Kind{kClipSize, "bt709", "pc", "bt709"},
                           {kClipSize, "bt709", "tv", "bt709"},
                           {kClipSize, "bt601", "pc", "smpte170m"},
                           {kClipSize, "bt2020", "tv", "bt2020nc"},
                           {kClipSize, "bt601", "tv", "unknown"},
                           {{1280, 720}, "bt709", "tv", "unknown"}}) {
    SCOPED_TRACE(fmt::format("{} {} tagged {}", kind.matrix, kind.range, kind.tag));
    make("in.mp4", quarters(kind.size) +
                       fmt::format("-vf scale=out_color_matrix={0}:out_range={1},format=yuv420p,"
                                   "setparams=colorspace={2} -color_range {1} -colorspace {2} -frames:v 1",
                                   kind.matrix, kind.range, kind.tag));
    const DecodedFrame video = first_frame("in.mp4", "out.mp4");
    EXPECT_NE(video.frame->colorspace, AVCOL_SPC_UNSPECIFIED);
    EXPECT_NE(video.frame->color_range, AVCOL_RANGE_UNSPECIFIED);
    EXPECT_LT(quarters_error(video), kLossy);
    for (const char* name : {"out.png", "out.y4m"})
      EXPECT_LT(quarters_error(first_frame("in.mp4", name)), kLossy) << name;
  }
}

TEST_P(Pictures, UnusualLayoutsGiveTheSameColours) {
  for (const auto& [name, options] : {std::pair{"deep.png", "-pix_fmt rgb48be"},
                                      {"palette.png", "-vf split[a][b];[a]palettegen[p];[b][p]paletteuse"},
                                      {"dv.mkv", "-pix_fmt yuv411p -c:v ffv1"},
                                      {"ten.mp4", "-pix_fmt yuv422p10"},
                                      {"packed.nut", "-pix_fmt yuyv422 -c:v rawvideo"},
                                      {"prores.mov", "-c:v prores_ks"},
                                      {"av1.mkv", "-pix_fmt yuv420p -c:v libaom-av1 -cpu-used 8"}}) {
    make(name, quarters() + options + " -frames:v 1");
    EXPECT_LT(quarters_error(first_frame(name, "out.mp4")), kLossy) << name;
  }
  make("grey.png", counting() + "-ss 1 -frames:v 1 -pix_fmt gray");
  EXPECT_THAT(numbers_in(filter("grey.png", "out.mp4")), ElementsAre(30));
}

TEST_P(Pictures, HdrStaysTenBitWithItsTags) {
  for (const std::string transfer : {"smpte2084", "arib-std-b67"}) {
    const Probe input = probe(
        make("in.mov", counting() +
                           "-ss 1 -frames:v 2 -pix_fmt yuv420p10 -c:v libx265 -x265-params log-level=none:"
                           "master-display=G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,"
                           "1):max-cll=900,300:"
                           "colormatrix=bt2020nc:colorprim=bt2020:transfer=" +
                           transfer));
    const DecodedFrame frame = first_frame("in.mov", "out.mp4");
    EXPECT_EQ(probe(report_.output).tracks[0].codec, "hevc");
    EXPECT_EQ(frame.pixel_format(), "yuv420p10le");
    EXPECT_EQ(av_color_transfer_name(frame.frame->color_trc), transfer);
    EXPECT_EQ(frame.frame->color_primaries, AVCOL_PRI_BT2020);
    EXPECT_EQ(frame.frame->colorspace, AVCOL_SPC_BT2020_NCL);
    EXPECT_NE(av_frame_get_side_data(frame.frame.get(), AV_FRAME_DATA_MASTERING_DISPLAY_METADATA), nullptr);
    EXPECT_NEAR(frame.sample(0, 96, 72), input.frames().at(0).sample(0, 96, 72), 3);
    EXPECT_EQ(first_frame("in.mov", "out.png").pixel_format(), "rgb24");
    EXPECT_THAT(messages_, ElementsAre(HasSubstr("tone-mapped")));
  }
}

TEST_P(Pictures, InterlacedVideoLosesItsCombs) {
  // Each field is flat, and far from the one before it.
  make("in.ts",
       "-f lavfi -i color=s=2x2:r=50:d=0.4,format=yuv420p,geq=20+10*N:128:128,scale=192:144,"
       "interlace=lowpass=off -flags +ilme+ildct -c:v mpeg2video -q:v 1");
  const Probe output = filter("in.ts", "out.mkv", "cell=1 quality=lossless");
  ASSERT_EQ(output.frames().size(), 10);
  EXPECT_NEAR(output.frame_times().back(), 0.36, 0.001);
  for (const DecodedFrame& frame : output.frames()) {
    EXPECT_NEAR(frame.sample(0, 96, 72), frame.sample(0, 96, 73), 1) << frame.seconds;
    EXPECT_FALSE(media::is_interlaced(*frame.frame));
  }
}

TEST_P(Pictures, AnyNameIsJustAName) {
  make("plain.mp4", quarters() + "-pix_fmt yuv420p");
  for (const std::string stem : {"a b: 100%é", "concat:x|y", "'; [x] \\ $HOME", "видео 100%d"}) {
    std::filesystem::copy_file(scratch_ / "plain.mp4", scratch_ / (stem + ".MP4"));
    EXPECT_EQ(filter(stem + ".MP4", stem + ".MOV").frames().size(), 3);
    EXPECT_EQ(report_.output, scratch_ / (stem + ".MOV"));
  }
  filter("plain.mp4", "50% off.PNG");
  EXPECT_LT(quarters_error(first_frame("50% off.PNG", "out.png")), kLossy);
}

}  // namespace
}  // namespace lcdfx::test
