#include "support/clips.hpp"
#include "support/loopback.hpp"

namespace lcdfx::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Refusals : public ClipTest {};

TEST_F(Refusals, WhatIsNoVideoIsNamedWithItsCause) {
  scratch_.write("empty.mp4", "");
  scratch_.write("notes.txt", std::string(4000, 'a'));
  make("sound.wav", beep());
  const std::string whole = read_file(make("whole.mp4", moving()));
  scratch_.write("crashed.mp4", whole.substr(0, whole.size() / 2));
  for (const auto& [name, cause] : {std::pair{"missing.mp4", "No such file"},
                                    {"empty.mp4", "empty"},
                                    {"notes.txt", "not a video"},
                                    {"sound.wav", "no video track"},
                                    {"crashed.mp4", "moov"},
                                    {"%d.png", "no pictures match"}}) {
    EXPECT_THAT(refusal(job(name, "out.mp4")), AllOf(HasSubstr(name), HasSubstr(cause)));
  }
  EXPECT_FALSE(std::filesystem::exists(scratch_ / "out.mp4"));
}

TEST_F(Refusals, FramesPastTheLimitAreRefusedFromTheirHeader) {
  for (const auto& [name, header] : {std::pair{"wide.y4m", "YUV4MPEG2 W16386 H16 F30:1\nFRAME\n"},
                                     {"large.y4m", "YUV4MPEG2 W16200 H16200 F30:1\nFRAME\n"},
                                     {"vast.y4m", "YUV4MPEG2 W60000 H60000 F30:1\nFRAME\n"},
                                     {"large.ppm", "P6 16200 16200 255\nabc"},
                                     {"vast.ppm", "P6 60000 60000 255\nabc"}}) {
    scratch_.write(name, header);
    EXPECT_THAT(refusal(job(name, "out.mp4")), AllOf(HasSubstr(name), HasSubstr("limit of 16384")));
  }
}

TEST_F(Refusals, TheLongestSideIsAllowed) {
  scratch_.write("in.pgm", "P5 16384 2 255\n" + std::string(2UL * kMaxSide, 'a'));
  EXPECT_EQ(filter("in.pgm", "out.png").frames().at(0).size(), (Size{kMaxSide, 2}));
}

TEST_F(Refusals, ALocalFileCannotOpenTheNetwork) {
  const LoopbackPort port(SOCK_STREAM | SOCK_NONBLOCK);
  port.listen();
  const std::string url = "http://" + port.place() + "/a.ts";
  const auto playlist = [](const std::string& entry) {
    return "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXT-X-MEDIA-SEQUENCE:0\n#EXTINF:2,\n" + entry +
           "\n#EXT-X-ENDLIST\n";
  };
  scratch_.write("remote.m3u8", playlist(url));
  scratch_.write("remote.txt", "ffconcat version 1.0\nfile " + url + "\n");
  make("a.ts", counting() + "-c:v libx264");
  for (const Job& remote :
       {job("remote.m3u8", "out.mp4"), job("remote.txt", "out.mp4", "input-options=safe=0"),
        job("a.ts", "out.mp4", "depth=remote.m3u8")}) {
    EXPECT_THAT(refusal(remote), HasSubstr("remote."));
  }
  EXPECT_EQ(accept(port.descriptor(), nullptr, nullptr), -1);

  scratch_.write("local.m3u8", playlist("a.ts"));
  EXPECT_EQ(numbers_in(filter("local.m3u8", "out.mp4")), numbers(0, 60));
}

}  // namespace
}  // namespace lcdfx::test
