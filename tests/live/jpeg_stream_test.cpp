#include <gmock/gmock.h>

#include "media/jpeg_splitter.hpp"
#include "support/process.hpp"

namespace lcdfx::test::live {
namespace {

TEST(JpegStream, EachPictureEndsAtItsOwnMarkHoweverItIsCut) {
  // A thumbnail in a segment, a stuffed byte and a restart mark, with a stray byte between the pictures.
  const std::vector<std::uint8_t> picture{0xFF, 0xD8, 0xFF, 0xE1, 0, 6,    0xFF, 0xD8, 0xFF, 0xD9, 0xFF,
                                          0xDA, 0,    2,    0xFF, 0, 0xFF, 0xD0, 7,    0xFF, 0xFF, 0xD9};
  media::JpegSplitter splitter;
  for (int round = 0; round < 3; ++round) {
    media::PacketPtr packet;
    for (const std::uint8_t& byte : picture) {
      ASSERT_EQ(packet, nullptr);
      splitter.push({&byte, 1});
      packet = splitter.pull();
    }
    ASSERT_NE(packet, nullptr);
    EXPECT_EQ(std::vector(packet->data, packet->data + packet->size), picture);
    splitter.push({&picture[4], 1});
  }
}

}  // namespace
}  // namespace lcdfx::test::live
