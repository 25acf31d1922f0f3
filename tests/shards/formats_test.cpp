#include "shards/hex.hpp"
#include "shards/long_job.hpp"
#include "shards/manifest.hpp"
#include "shards/segment_file.hpp"
#include "shards/stream_description.hpp"
#include "version1.hpp"

namespace lcdfx::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::string flat_frame(int luma) {
  return std::string(256, static_cast<char>(luma)) + std::string(128, '\x80');
}

// The files in version1/ were written by the first release. They never change.
TEST(Formats, AWorkFolderOfVersion1StillJoins) {
  const Scratch scratch;
  std::filesystem::create_directory(scratch / "out.mp4.lcdfx");
  scratch.write("out.mp4.lcdfx/lcdfx.lock", "");
  scratch.write("out.mp4.lcdfx/manifest.json", shards::from_hex(kVersion1ManifestHex));
  scratch.write("out.mp4.lcdfx/000000.lcdfx-segment", shards::from_hex(kVersion1SegmentHex));
  std::string input = "YUV4MPEG2 W16 H16 F10:1 Ip A1:1 C420jpeg\n";
  for (const int luma : {60, 120, 180}) input += "FRAME\n" + flat_frame(luma);

  Job job = planned_job(scratch / "out.mp4");
  EXPECT_EQ(job.input.path, "/tmp/gr\xe9y.y4m");
  EXPECT_EQ(job.look.mask, "none");
  EXPECT_EQ(job.output.quality, Quality::kLossless);
  job.input.path = scratch.write("in.y4m", input);
  Control control;
  join_shards(job, {}, control);
  EXPECT_EQ(ffmpeg({"-i", scratch / "out.mp4", "-f", "rawvideo", "-"}),
            flat_frame(60) + flat_frame(120) + flat_frame(180));
}

TEST(Formats, ALaterOrDamagedManifestIsRefused) {
  const std::string text = shards::from_hex(kVersion1ManifestHex);
  const auto parser_with = [&](const std::string& old_part, const std::string& new_part) {
    return [changed = std::string(text).replace(text.find(old_part), old_part.size(), new_part)] {
      shards::parse_manifest(changed, "manifest.json");
    };
  };
  EXPECT_THAT(parser_with("\"version\": 1", "\"version\": 999"),
              ThrowsMessage<Error>(HasSubstr("has version 999")));
  const auto is_damaged = ThrowsMessage<Error>(HasSubstr("manifest.json: damaged"));
  EXPECT_THAT(parser_with("\"frames\": 3", "\"frames\": 4"), is_damaged);
  EXPECT_THAT(parser_with(text, text.substr(0, 500)), is_damaged);
  EXPECT_THAT(parser_with(text, ""), is_damaged);
  EXPECT_THAT(parser_with(text, std::string(100000, '[')), is_damaged);
}

class SegmentFormat : public testing::Test {
 protected:
  SegmentFormat() {
    shards::SegmentFileWriter writer({path, staging.folder()}, {{"name", "value"}});
    const media::PacketPtr packet = media::make_packet();
    av_new_packet(packet.get(), 3);
    std::memcpy(packet->data, "abc", 3);
    packet->pts = std::int64_t{1} << 40;
    packet->dts = -2;
    packet->duration = 7;
    packet->flags = AV_PKT_FLAG_KEY | AV_PKT_FLAG_DISPOSABLE;
    std::memcpy(av_packet_new_side_data(packet.get(), AV_PKT_DATA_MATROSKA_BLOCKADDITIONAL, 5), "alpha", 5);
    writer.write(*packet);
    writer.write(*packet);
    EXPECT_FALSE(std::filesystem::exists(path));
    writer.commit();
  }

  void expect_damaged(const std::string& bytes) const {
    const auto read_all = [&] {
      shards::SegmentFileReader reader(scratch.write("changed", bytes));
      while (reader.read()) {
      }
    };
    EXPECT_THROW(read_all(), shards::DamagedSegment);
  }

  Scratch scratch, staging;
  std::string path = scratch / "segment";
};

TEST_F(SegmentFormat, KeepsTimesFlagsAndSideData) {
  shards::SegmentFileReader reader(path);
  EXPECT_EQ(reader.header(), (Dictionary{{"name", "value"}}));
  const media::PacketPtr packet = reader.read();
  EXPECT_EQ(std::string(packet->data, packet->data + packet->size), "abc");
  EXPECT_EQ(std::tuple(packet->pts, packet->dts, packet->duration), std::tuple(std::int64_t{1} << 40, -2, 7));
  EXPECT_EQ(packet->flags, AV_PKT_FLAG_KEY | AV_PKT_FLAG_DISPOSABLE);
  std::size_t size = 0;
  const std::uint8_t* side =
      av_packet_get_side_data(packet.get(), AV_PKT_DATA_MATROSKA_BLOCKADDITIONAL, &size);
  EXPECT_EQ(std::string(side, side + size), "alpha");
  EXPECT_TRUE(reader.read());
  EXPECT_FALSE(reader.read());
}

TEST_F(SegmentFormat, NoticesEveryChangedByteAndEveryCut) {
  const std::string bytes = read_file(path);
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    std::string changed = bytes;
    changed[at] ^= 1;
    expect_damaged(changed);
    expect_damaged(bytes.substr(0, at));
  }
  expect_damaged(bytes + '\0');
  const std::size_t first = bytes.find("abc");
  expect_damaged(std::string(bytes).erase(first, bytes.rfind("abc") - first));
}

TEST(Formats, AStreamsDescriptionKeepsItsHdrMetadata) {
  AVCodecParameters parameters{};
  parameters.codec_id = AV_CODEC_ID_HEVC;
  parameters.color_trc = AVCOL_TRC_SMPTE2084;
  media::VideoFormat format{.pixel_aspect = {4, 3}, .pixel_format = AV_PIX_FMT_P010, .icc_profile = {0, 255}};
  format.light_level = AVContentLightMetadata{1000, 400};
  format.mastering = AVMasteringDisplayMetadata{.max_luminance = {4000, 1}, .has_luminance = 1};
  const Dictionary description = shards::describe_stream(parameters, format);

  const shards::EncodedStream stream = shards::stream_described_by(description);
  EXPECT_EQ(stream.parameters->color_trc, AVCOL_TRC_SMPTE2084);
  EXPECT_EQ(stream.format.light_level.value().MaxFALL, 400);
  EXPECT_EQ(stream.format.mastering.value().max_luminance.num, 4000);
  EXPECT_EQ(shards::describe_stream(*stream.parameters, stream.format), description);
}

}  // namespace
}  // namespace lcdfx::test
