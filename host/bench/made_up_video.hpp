#pragma once

#include <vector>

#include "media/video_format.hpp"

// Frames for a benchmark that was given no file.
namespace lcdfx::benchmark {

media::VideoFormat made_up_format(Size size, AVPixelFormat pixel_format);

/// Textured bands of colour that drift apart, in the format's pixels. Frames follow one another smoothly.
media::FramePtr made_up_frame(const media::VideoFormat& format, int number);

/// A map like a game's depth buffer at a quarter of 1080p: a floor, and round things standing on it.
class MadeUpDepth {
 public:
  MadeUpDepth();

  [[nodiscard]] const std::vector<std::uint8_t>& samples() const { return samples_; }
  /// The map, with its samples at `data`.
  [[nodiscard]] static DepthMap map(const std::uint8_t* data, Memory memory);

 private:
  std::vector<std::uint8_t> samples_;
};

/// One short group of encoded frames, which is repeated to make a file of any length quickly.
class MadeUpClip {
 public:
  explicit MadeUpClip(Size size);

  /// Writes an MP4 of at least this many frames, unless that would pass a gigabyte.
  void write(const std::string& path, std::int64_t frames) const;

 private:
  media::VideoFormat format_;
  media::ParametersPtr parameters_;
  std::vector<media::PacketPtr> packets_;
};

}  // namespace lcdfx::benchmark
