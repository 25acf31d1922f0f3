#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "lcdfx/frame.hpp"
#include "media/av.hpp"

// Reads a file back by value with libav alone, so that lcdfx's own readers cannot hide its mistakes.
namespace lcdfx::test {

using Tags = std::map<std::string, std::string>;
/// From 0 to 255.
using Rgb = std::array<double, 3>;

struct DecodedFrame {
  double seconds = 0;
  media::FramePtr frame;

  [[nodiscard]] Size size() const { return {frame->width, frame->height}; }
  [[nodiscard]] std::string pixel_format() const;
  /// The stored value of Y, Cb, Cr or R, G, B, or alpha, that covers a pixel.
  [[nodiscard]] int sample(int channel, int x, int y) const;
  /// By the frame's tags, or by its size where it has none.
  [[nodiscard]] Rgb rgb(int x, int y) const;
};

/// The largest difference between two frames' stored values. They have one size and format.
int largest_difference(const DecodedFrame& first, const DecodedFrame& second);

struct Track {
  AVMediaType type = AVMEDIA_TYPE_UNKNOWN;
  std::string codec;
  /// With keys in lower case.
  Tags tags;
  int disposition = 0;
  std::vector<std::string> packets;
  std::vector<double> packet_seconds;
  double end_seconds = 0;

  double pixel_aspect = 1;
  std::vector<DecodedFrame> frames;

  std::string channel_layout;
  /// When a tone starts after silence, for a player that takes the samples as they come.
  std::vector<double> beeps;
};

struct Chapter {
  std::string title;
  double start_seconds = 0, end_seconds = 0;

  bool operator==(const Chapter&) const = default;
};

struct Probe {
  Tags tags;
  std::vector<Chapter> chapters;
  std::vector<Track> tracks;
  /// Packets that did not decode cleanly, and decoding times that did not rise.
  int faults = 0;

  /// Both throw if there is no such track.
  [[nodiscard]] const Track& track(AVMediaType type, int number = 0) const;
  [[nodiscard]] const std::vector<DecodedFrame>& frames() const { return track(AVMEDIA_TYPE_VIDEO).frames; }

  [[nodiscard]] std::vector<std::string> codecs() const;
  /// Each frame's time, counted from the first.
  [[nodiscard]] std::vector<double> frame_times() const;
};

/// Throws if the file does not open. Unless it `decodes`, only the packets are read.
Probe probe(const std::string& path, bool decodes = true);

}  // namespace lcdfx::test
