#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <fmt/core.h>

#include <cmath>
#include <map>

#include "fixture.hpp"

namespace lcdfx::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// One scene, as the share of the way from 1 m to 6.1 m. Every 8-bit level is a whole 20 mm.
double scene_share(int x, int y, int /*frame*/) {
  return (x * 3 + y + (x > 40 && y > 20 ? -100 : 20)) / 255.0;
}
double scene_metres(int x, int y, int frame) { return 1 + 5.1 * scene_share(x, y, frame); }
double scene_millimetres(int x, int y, int frame) { return std::round(1000 * scene_metres(x, y, frame)); }
double scene_grey(int x, int y, int frame) { return std::round(255 * scene_share(x, y, frame)); }
double scene_inverse_grey(int x, int y, int frame) { return 255 - scene_grey(x, y, frame); }

class DepthForms : public DepthTest {
 protected:
  std::string exr(const std::string& name, const std::map<std::string, Pattern>& channels,
                  const Imath::Box2i& data = {{0, 0}, {63, 35}}) {
    Imf::Header header({{0, 0}, {63, 35}}, data);
    const Size size{data.size().x + 1, data.size().y + 1};
    Imf::FrameBuffer buffer;
    std::map<std::string, std::string> planes;
    for (const auto& [channel, pattern] : channels) {
      planes[channel] = raw_frames<float>(size, 1, pattern);
      header.channels().insert(channel, Imf::Channel(Imf::FLOAT));
      buffer.insert(channel, Imf::Slice::Make(Imf::FLOAT, planes[channel].data(), data));
    }
    Imf::OutputFile file((scratch_ / name).c_str(), header);
    file.setFrameBuffer(buffer);
    file.writePixels(size.height);
    return scratch_ / name;
  }

  /// Flat pictures in a folder of their own, each showing its place in the list.
  std::string folder_of(const std::vector<std::string>& names) {
    std::filesystem::create_directory(scratch_ / "maps");
    for (int i = 0; i < std::ssize(names); ++i)
      scratch_.write("maps/" + names[i], pgm(kMapSize, 255, [&](int, int, int) { return i; }));
    return scratch_ / "maps";
  }

  std::vector<int> numbers_from(const std::string& source, int frames) {
    const auto opened = open(source);
    EXPECT_TRUE(opened->needs().frame_numbers);
    const auto cursor = opened->open_cursor();
    std::vector<int> numbers(frames);
    for (int n = 0; n < frames; ++n) numbers[n] = number_in(cursor->at(moment(n)));
    return numbers;
  }

  /// The scene in false colours, as raw RGB. `colour` takes a nearness in 0..1.
  static std::string coloured(const std::function<std::array<double, 3>(double)>& colour) {
    return raw_frames<std::uint8_t>({kMapSize.width * 3, kMapSize.height}, 1, [&](int x, int y, int) {
      return std::round(colour(1 - scene_share(x / 3, y, 0))[x % 3]);
    });
  }

  static std::array<double, 3> spectral(double nearness) {
    constexpr std::array<std::array<double, 3>, 11> kStops{{{94, 79, 162},
                                                            {50, 136, 189},
                                                            {102, 194, 165},
                                                            {171, 221, 164},
                                                            {230, 245, 152},
                                                            {255, 255, 191},
                                                            {254, 224, 139},
                                                            {253, 174, 97},
                                                            {244, 109, 67},
                                                            {213, 62, 79},
                                                            {158, 1, 66}}};
    const int stop = std::min(9, static_cast<int>(nearness * 10));
    std::array<double, 3> colour{};
    for (int c = 0; c < 3; ++c)
      colour[c] = std::lerp(kStops[stop][c], kStops[stop + 1][c], nearness * 10 - stop);
    return colour;
  }

  /// The scene through one of FFmpeg's own colour maps.
  std::string pseudocoloured(const std::string& name, const std::string& preset,
                             const std::string& more = "") {
    return encode(name, raw_frames<std::uint8_t>(kMapSize, 4, scene_inverse_grey), "-pix_fmt gray",
                  "-c:v ffv1 -vf format=gbrp,pseudocolor=p=" + preset + more);
  }

  /// Makes the video a single picture of a grey chequerboard and the scene, at these places.
  void use_packed(Size whole, int scene_left, int scene_top, int white_gap = 0) {
    use_video(scratch_.write("packed.pgm", pgm(whole, 255, [&](int x, int y, int) {
                               const int u = x - scene_left;
                               const int v = y - scene_top;
                               if (u >= 0 && v >= 0 && u < kMapSize.width && v < kMapSize.height)
                                 return scene_inverse_grey(u, v, 0);
                               return x >= kMapSize.width && x < kMapSize.width + white_gap
                                          ? 255.0
                                          : (x + y) % 2 * 200;
                             })));
  }
};

TEST_F(DepthForms, MeasuredFormsAllGiveTheSameMetres) {
  const std::string original = scratch_.write("map.pgm", pgm(kMapSize, 65535, scene_millimetres));
  std::filesystem::create_directory(scratch_ / "folder");
  ffmpeg({"-i", original, scratch_ / "map.png", scratch_ / "map.tiff", scratch_ / "folder/7.png", "-c:v",
          "ffv1", scratch_ / "map.mkv", "-map", "0", "-map", "0", "-c:v", "ffv1", "-pix_fmt:0", "yuv420p",
          scratch_ / "both.mkv"});
  use_video(scratch_ / "both.mkv");
  for (const std::string& source :
       {original, scratch_ / "map.png", scratch_ / "map.tiff", scratch_ / "map.mkv", scratch_ / "folder",
        scratch_ / "folder/%d.png", std::string("track:1"), exr("map.exr", {{"Z", scene_metres}})}) {
    const depth::HeldMap held = first_map(source);
    EXPECT_LT(worst_error(held.map, scene_metres), 1e-5) << source;
    EXPECT_EQ(held.map.near, first_map(original).map.near) << source;
    EXPECT_EQ(held.map.far, first_map(original).map.far) << source;
  }
  EXPECT_EQ(open("track:1")->needs().video_track, 1);
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(DepthForms, AWrongTrackIsRefused) {
  EXPECT_THAT(refusal("track:1"), HasSubstr("must be a file"));
  use_video(counting_video("video.mkv", 1, "30"));
  EXPECT_THAT(refusal("track:0"), HasSubstr("that track is the picture"));
  EXPECT_THAT(refusal("track:1"), HasSubstr("has no video track 1"));
  EXPECT_THAT(refusal("track:one"), HasSubstr("as in track:1"));
}

TEST_F(DepthForms, TheDepthChannelOfAnExrIsFoundByItsName) {
  const Pattern other = [](int, int, int) { return 0.5; };
  const std::vector<std::pair<std::string, std::vector<std::string>>> files{
      {"Z", {"A", "B", "G", "R"}},
      {"ViewLayer.Depth.Z",
       {"ViewLayer.Combined.R", "ViewLayer.Denoising Depth.Z", "ViewLayer.Normal.X", "ViewLayer.Normal.Z"}},
      {"FinalImageMovieRenderQueue_WorldDepth.R",
       {"R", "FinalImageMovieRenderQueue_WorldDepth.A", "FinalImageMovieRenderQueue_WorldDepth.B"}},
      {"V", {"A"}},
      {"R", {"A", "B", "G", "N.X", "N.Z"}}};
  for (const auto& [wanted, others] : files) {
    std::map<std::string, Pattern> channels{{wanted, scene_metres}};
    for (const std::string& name : others) channels[name] = other;
    const std::string path = exr("layers.exr", channels);
    EXPECT_THAT(open(path)->description(), HasSubstr("channel " + wanted + ")"));
    EXPECT_LT(worst_error(first_map(path).map, scene_metres), 1e-5) << wanted;
  }
}

TEST_F(DepthForms, AnExrIsFarOutsideItsData) {
  const depth::HeldMap held = first_map(
      exr("part.exr", {{"Z", [](int x, int y, int) { return 1 + x + 100 * y; }}}, {{-5, 10}, {20, 40}}));
  const auto expected = [](int x, int y, int) {
    return x > 20 || y < 10 ? HUGE_VAL : 6 + x + 100 * (y - 10);
  };
  EXPECT_EQ(worst_error(held.map, expected), 0);
}

TEST_F(DepthForms, ABadExrIsNamed) {
  const std::string whole = read_file(exr("whole.exr", {{"Z", scene_metres}}));
  EXPECT_THAT(refusal(scratch_.write("cut.exr", whole.substr(0, whole.size() - 200))),
              HasSubstr("cut.exr: not an EXR"));
  EXPECT_THAT(refusal(scratch_.write("words.exr", "not a picture")), HasSubstr("words.exr: not an EXR"));
  EXPECT_THAT(refusal(exr("wide.exr", {{"Z", scene_metres}}, {{0, 0}, {20000, 0}})),
              HasSubstr("past the limit"));
}

TEST_F(DepthForms, AFolderIsReadInNaturalOrderWithoutItsStrayFiles) {
  const std::string folder = folder_of(
      {"d8_v2.pgm", "d9_v2.pgm", "d10_v2.PGM", "d11_v2.pgm", "._d1_v2.pgm", "cover.pgm", "notes1.txt"});
  EXPECT_THAT(numbers_from(folder, 4), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(warnings(), IsEmpty());
  EXPECT_EQ(open(folder)->files().size(), 4);
  EXPECT_THAT(numbers_from(folder, 6), ElementsAre(0, 1, 2, 3, 3, 3));
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("ends after 4 frames")));
}

TEST_F(DepthForms, AGapIsReportedAndShiftsNothing) {
  const std::string folder = folder_of({"001.pgm", "002.pgm", "005.pgm", "006.pgm"});
  EXPECT_THAT(numbers_from(folder + "/%03d.pgm", 6), ElementsAre(0, 1, 1, 1, 2, 3));
  EXPECT_THAT(warnings(), ElementsAre(AllOf(HasSubstr("2 missing"), HasSubstr("after 002.pgm"))));
  const auto source = open(folder);
  EXPECT_EQ(number_in(source->open_cursor()->at(moment(4))), 2);
}

TEST_F(DepthForms, PicturesNamedByTheirTimesGiveOnlyTheOrder) {
  EXPECT_THAT(numbers_from(folder_of({"99.933.pgm", "99.967.pgm", "100.000.pgm", "100.033.pgm"}), 4),
              ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(DepthForms, AFolderThatIsNotOneSeriesIsRefused) {
  EXPECT_THAT(refusal(folder_of({})), HasSubstr("holds no numbered pictures"));
  EXPECT_THAT(refusal(scratch_ / "maps/%04d.png"), HasSubstr("no pictures match"));
  EXPECT_THAT(refusal(folder_of({"colour1.pgm", "depth1.pgm"})), HasSubstr("more than one series"));
}

TEST_F(DepthForms, APictureOfAnotherFormatIsNotMisread) {
  const std::string folder = folder_of({"1.pgm"});
  scratch_.write("maps/2.pgm", pgm(kMapSize, 65535, scene_millimetres));
  EXPECT_THROW(numbers_from(folder, 2), Error);
}

TEST_F(DepthForms, EitherHalfOfAFrameMayBeTheDepth) {
  struct Case {
    const char* side;
    Size whole;
    int scene_left, scene_top, gap, picture_left, picture_top;
  };
  for (const Case& packed :
       {Case{"right", {128, 36}, 64, 0, 0, 0, 0}, Case{"left", {128, 36}, 0, 0, 0, 64, 0},
        Case{"below", {64, 72}, 0, 36, 0, 0, 0}, Case{"above", {64, 72}, 0, 0, 0, 0, 36},
        Case{"right", {178, 36}, 114, 0, 50, 0, 0}}) {
    use_packed(packed.whole, packed.scene_left, packed.scene_top, packed.gap);
    const depth::Region picture = open(packed.side)->needs().picture_region.value_or(depth::Region{});
    EXPECT_EQ(std::pair(picture.left, picture.top), std::pair(packed.picture_left, packed.picture_top));
    EXPECT_EQ(picture.size, kMapSize);
    const depth::HeldMap held = first_map(packed.side);
    ASSERT_EQ(depth::size_of(held.map), kMapSize);
    EXPECT_LT(worst_error(held.map, scene_share), 1e-5) << packed.side;
  }
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(DepthForms, FalseColoursAreReadAsTheirLevels) {
  const std::string inferno = pseudocoloured("inferno.mkv", "inferno");
  EXPECT_THAT(open(inferno)->description(), HasSubstr("inferno colours"));
  EXPECT_LT(worst_error(first_map(inferno).map, scene_share), 2.1 / 255);

  const std::string picture = encode("spectral.png", coloured(spectral), "-pix_fmt rgb24", "");
  EXPECT_THAT(open(picture)->description(), HasSubstr("Spectral colours"));
  EXPECT_LT(worst_error(first_map(picture).map, scene_share), 1.1 / 255);
}

TEST_F(DepthForms, FalseColoursSurviveALossyCodecAndAnUntaggedMatrix) {
  const depth::HeldMap held = first_map(encode("opencv.mp4", coloured(spectral), "-pix_fmt rgb24",
                                               "-vf scale=1280:720:flags=neighbor -c:v mpeg4 -q:v 3"));
  for (int x = 10; x < 1280; x += 20)
    EXPECT_NEAR(distance_at(held.map, x, 110), scene_share(x / 20, 5, 0), 0.015);
}

TEST_F(DepthForms, FalseColoursAfterABlackStartAreNotTakenForGrey) {
  const std::string path = pseudocoloured("late.mkv", "inferno", ",tpad=start=40");
  const auto source = open(path);
  EXPECT_LT(worst_error(source->open_cursor()->at({.seconds = 1.64}).map, scene_share), 2.1 / 255);
}

TEST_F(DepthForms, UnknownColoursAreRefused) {
  for (const std::string preset : {"turbo", "viridis"})
    EXPECT_THAT(refusal(pseudocoloured(preset + ".mkv", preset)), HasSubstr("neither grey nor")) << preset;
}

}  // namespace
}  // namespace lcdfx::test
