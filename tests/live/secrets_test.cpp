#include <gmock/gmock.h>

#include "media/locations.hpp"
#include "media/secrets.hpp"

namespace lcdfx::test::live {
namespace {

TEST(Secrets, AreHiddenWholeAndInParts) {
  media::remember_secrets("rtmp://ann:pw@example.invalid:1935/app/sk_12345?passphrase=opensesame");
  EXPECT_EQ(media::without_secrets("open rtmp://ann:pw@example.invalid:1935/app/sk_12345 failed"),
            "open rtmp://***example.invalid:1935/app/*** failed");
  EXPECT_EQ(media::without_secrets("bad passphrase opensesame"), "bad passphrase ***");
  EXPECT_EQ(media::display_name("rtsp://ann:p/w@example.invalid/x", ""), "rtsp://ann");
}

}  // namespace
}  // namespace lcdfx::test::live
