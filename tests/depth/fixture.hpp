#pragma once

#include <gmock/gmock.h>

#include <mutex>

#include "depth/planes.hpp"
#include "media/video_reader.hpp"
#include "support/process.hpp"

namespace lcdfx::test {

/// A map's value at a pixel of one of its frames.
using Pattern = std::function<double(int x, int y, int frame)>;

inline constexpr Size kMapSize{64, 36};

/// Raw frames of one channel, in the machine's byte order.
template <class Sample>
std::string raw_frames(Size size, int frames, const Pattern& pattern) {
  std::string bytes;
  for (int frame = 0; frame < frames; ++frame) {
    for (int i = 0; i < size.width * size.height; ++i) {
      const auto sample = static_cast<Sample>(pattern(i % size.width, i / size.width, frame));
      bytes.append(reinterpret_cast<const char*>(&sample), sizeof sample);
    }
  }
  return bytes;
}

/// A PGM picture, of 16 bits if `white` needs them.
std::string pgm(Size size, int white, const Pattern& pattern, int frame = 0);

/// A YUV4MPEG stream of grey frames at 30 a second. Its header is what no frames give.
std::string y4m(Size size, int frames, const Pattern& pattern);

/// The distance that the back ends read at a pixel. Infinite for a hole.
double distance_at(const DepthMap& map, int x, int y);
std::vector<double> distances_of(const DepthMap& map);

/// The largest difference from the first frame of a pattern.
double worst_error(const DepthMap& map, const Pattern& expected);

/// Opens depth sources as the pipeline does, and keeps what they say.
class DepthTest : public testing::Test {
 protected:
  std::unique_ptr<depth::Source> open(const std::string& source);
  depth::HeldMap first_map(const std::string& source);

  /// The message of the Error that opening the source and reading its first map throws.
  std::string refusal(const std::string& source);

  /// Describes a real file in `video`. Without this, the video is 128x72 at 30 frames a second.
  void use_video(const std::string& path);

  /// Frame `number` of the video.
  [[nodiscard]] depth::Moment moment(int number) const;

  /// Passes raw frames through ffmpeg, and returns the new file's path.
  std::string encode(const std::string& name, const std::string& raw, const std::string& input_options,
                     const std::string& output_options, Size size = kMapSize);

  /// An 8-bit grey video whose every pixel is its frame's number.
  std::string counting_video(const std::string& name, int frames, const std::string& rate,
                             const std::string& output_options = "-c:v ffv1");

  std::vector<std::string> warnings();

  Scratch scratch_;
  DepthSettings settings_;
  Fade fade_;
  depth::VideoFacts video_{.conformance = {.size = {128, 72}}, .frame_rate = {30, 1}, .cores = 2};

 private:
  media::FramePtr first_picture_;
  std::mutex mutex_;
  std::vector<std::string> warnings_;
};

/// The number that a frame of `counting_video` shows.
int number_in(const depth::HeldMap& held);

}  // namespace lcdfx::test
