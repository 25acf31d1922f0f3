#include "support/clips.hpp"

namespace lcdfx::test {
namespace {

using testing::Contains;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

class Tracks : public ClipTestOnBoth {};
LCDFX_ON_CPU_AND_CUDA(On, Tracks);

TEST_P(Tracks, SoundIsCopiedInOrderWithTitlesLanguagesAndFlags) {
  const Probe input = probe(
      make("in.mkv",
           counting() + beep() +
               "-map 0 -map 1 -map 1 -c:a aac -ac:a:1 6 -metadata:s:a:0 title=Game -metadata:s:a:1 title=Mic "
               "-metadata:s:a:1 language=deu -disposition:a:0 0 -disposition:a:1 default"));
  for (const auto& [name, title] : {std::pair{"out.mkv", "title"}, {"out.mp4", "handler_name"}}) {
    const Probe output = filter("in.mkv", name);
    const Track& game = output.track(AVMEDIA_TYPE_AUDIO, 0);
    const Track& mic = output.track(AVMEDIA_TYPE_AUDIO, 1);
    EXPECT_TRUE(game.packets == input.tracks[1].packets && mic.packets == input.tracks[2].packets) << name;
    EXPECT_THAT(game.tags, Contains(Pair(title, "Game")));
    EXPECT_THAT(mic.tags, Contains(Pair(title, "Mic")));
    EXPECT_THAT(mic.tags, Contains(Pair("language", "deu")));
    EXPECT_EQ(game.disposition, 0);
    EXPECT_EQ(mic.disposition, AV_DISPOSITION_DEFAULT);
    EXPECT_EQ(mic.channel_layout, "5.1");
    EXPECT_THAT(messages_, IsEmpty());
  }
  EXPECT_THAT(filter("in.mkv", "out.mp4", "no-audio").codecs(), ElementsAre("h264"));
}

TEST_P(Tracks, TagsAndChaptersFollowTheCut) {
  scratch_.write("tags.txt",
                 ";FFMETADATA1\ntitle=Harbour\n[CHAPTER]\nTIMEBASE=1/10\nSTART=0\nEND=10\ntitle=One\n"
                 "[CHAPTER]\nTIMEBASE=1/10\nSTART=10\nEND=20\ntitle=Two\n");
  make("in.mkv", counting() + "-i tags.txt -map_metadata 1");
  for (const char* name : {"out.mkv", "out.mp4"}) {
    const Probe output = filter("in.mkv", name, "start=0.5");
    EXPECT_THAT(output.tags, Contains(Pair("title", "Harbour")));
    EXPECT_THAT(output.chapters, ElementsAre(Chapter{"One", 0, 0.5}, Chapter{"Two", 0.5, 1.5})) << name;
  }
}

TEST_P(Tracks, SoundThatTheContainerCannotHoldIsConvertedWithItsLayout) {
  make("in.mov", counting() + beep() + "-af pan=5.1|c0=c0 -c:a pcm_s24le");
  for (const auto& [name, codec] : {std::pair{"out.mp4", "aac"}, {"out.webm", "opus"}}) {
    Observer watcher = observer();
    watcher.on_start = [&](const lcdfx::Setup&) {
      EXPECT_THAT(messages_, ElementsAre(HasSubstr("converted")));
    };
    const Probe output = probe(run(job("in.mov", name, "mask=none"), watcher).output);
    EXPECT_EQ(output.tracks.at(1).codec, codec);
    EXPECT_EQ(output.tracks.at(1).channel_layout, "5.1");
    EXPECT_THAT(sound_lags(output), ElementsAre(DoubleNear(0, 0.008))) << name;
  }
  EXPECT_THAT(filter("in.mov", "out.mov").codecs(), ElementsAre("h264", "pcm_s24le"));
}

TEST_P(Tracks, UnusualLayoutsReachOpus) {
  make("in.mkv",
       quarters() + beep() + "-t 0.1 -map 0 -map 1 -map 1 -ac:a:0 4 -ac:a:1 16 -c:a pcm_s16le -c:v ffv1");
  const Probe output = filter("in.mkv", "out.webm");
  EXPECT_EQ(output.tracks.at(1).channel_layout, "quad");
  EXPECT_THAT(output.tracks.at(2).channel_layout, HasSubstr("16"));
}

TEST_P(Tracks, SoundThatOutlastsTheVideoIsKept) {
  const Probe input =
      probe(make("in.mp4", counting() + beep() + "-vf trim=end_frame=6 -af apad=whole_dur=9"));
  EXPECT_TRUE(filter("in.mp4", "out.mp4").tracks.at(1).packets == input.tracks[1].packets);
}

TEST_P(Tracks, TextIsConvertedOrLeftOutWithAWarning) {
  scratch_.write("words.srt", "1\n00:00:00,200 --> 00:00:01,500\nhello\n");
  make("in.mp4", counting() + "-i words.srt -c:s mov_text");
  for (const auto& [name, codec] : {std::pair{"out.mkv", "subrip"}, {"out.webm", "webvtt"}}) {
    const Probe output = filter("in.mp4", name, "start=0.5");
    const Track& text = output.track(AVMEDIA_TYPE_SUBTITLE);
    EXPECT_EQ(text.codec, codec);
    EXPECT_THAT(text.packets, ElementsAre(HasSubstr("hello")));
    EXPECT_NEAR(text.end_seconds, 1, 0.001);
  }
  EXPECT_THAT(filter("in.mp4", "out.ts").codecs(), ElementsAre("h264"));
  EXPECT_THAT(messages_, ElementsAre(HasSubstr("left out")));
}

TEST_P(Tracks, TheFirstRealVideoIsFilteredAndTheCoverKept) {
  make("cover.png", quarters() + "-frames:v 1");
  make("in.mp4", beep() + "-i cover.png " + counting() + counting({64, 48}) +
                     "-map 0 -map 1 -map 2 -map 3 -c:v libx264 -c:v:0 copy -disposition:v:0 attached_pic");
  for (const char* name : {"out.mp4", "out.mkv"}) {
    const Probe output = filter("in.mp4", name);
    EXPECT_THAT(output.codecs(), ElementsAre("h264", "aac", "png"));
    EXPECT_EQ(numbers_in(output), numbers(0, 60));
    EXPECT_THAT(messages_, ElementsAre(HasSubstr("video track 1 (64x48)")));
  }
  EXPECT_EQ(filter("in.mp4", "out.mp4", "video-track=1").frames().at(0).size(), (Size{64, 48}));
  EXPECT_THAT(refusal(job("in.mp4", "none.mp4", "video-track=2")), HasSubstr("no video track 2"));
}

}  // namespace
}  // namespace lcdfx::test
