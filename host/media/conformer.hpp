#pragma once

#include <deque>
#include <optional>

#include "lcdfx/frame.hpp"
#include "media/filter_graph.hpp"

namespace lcdfx::media {

/// What a player does to a stored picture before it shows it: swap the axes, then mirror.
struct Orientation {
  bool transposed = false;
  bool mirrored = false;
  bool flipped = false;

  bool operator==(const Orientation&) const = default;
  [[nodiscard]] Size apply(Size stored) const {
    return transposed ? Size{stored.height, stored.width} : stored;
  }
};

/// From the stream's display matrix, or from a photograph's own.
Orientation orientation_of(const AVStream& stream, const AVFrame& first);

/// What every frame is made to be.
struct Conformance {
  Orientation orientation;
  /// Once upright.
  Size size;
  /// The shape of a pixel. A frame of another size or shape is fitted inside, with black bars.
  AVRational pixel_aspect{1, 1};
  /// None: the frame's own, or the nearest that the back ends read.
  AVPixelFormat format = AV_PIX_FMT_NONE;
};

/// The upright size and pixel shape of a stream's first frame.
Conformance conformance_of(const AVStream& stream, const AVFrame& first);

/// Makes frames upright, progressive, of one size and shape, and in a native format. Those that are already
/// pass untouched, and stay on the GPU if they are there.
class Conformer {
 public:
  Conformer(const Conformance& wanted, AVRational time_base) : wanted_(wanted), time_base_(time_base) {}

  /// Null ends the stream.
  void push(FramePtr frame);

  /// Null when more must be pushed. Only deinterlacing holds a frame back.
  FramePtr pull();

 private:
  struct Input {
    Size size;
    double pixel_aspect;
    int format, matrix, range;
    bool interlaced;

    bool operator==(const Input&) const = default;
  };

  [[nodiscard]] std::string chain_for(const AVFrame& frame, bool interlaced) const;
  void drain();

  Conformance wanted_;
  AVRational time_base_;
  std::optional<Input> input_;
  std::optional<FilterGraph> graph_;
  std::deque<FramePtr> ready_;
};

/// A frame by itself, which is left as it is.
FramePtr conformed(const AVFrame& frame, const Conformance& wanted);

}  // namespace lcdfx::media
