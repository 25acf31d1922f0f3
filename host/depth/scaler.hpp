#pragma once

extern "C" {
#include <libswscale/swscale.h>
}

#include "depth/planes.hpp"

namespace lcdfx::depth {

/// Makes small copies of frames in host memory, as full-range RGBA or grey.
class Scaler {
 public:
  /// `filter` is SWS_POINT, SWS_AREA or the like.
  Scaler(AVPixelFormat format, int filter) : format_(format), filter_(filter) {}

  /// Valid until the next call. `matrix` stands in for the frame's own.
  const AVFrame& scale(const AVFrame& frame, Size size, std::optional<AVColorSpace> matrix = {});

 private:
  struct Conversion {
    Size from, to;
    int format, matrix, range;

    bool operator==(const Conversion&) const = default;
  };

  void prepare(const Conversion& conversion);

  AVPixelFormat format_;
  int filter_;
  Conversion conversion_{};
  std::unique_ptr<SwsContext, void (*)(SwsContext*)> context_{nullptr, sws_freeContext};
  media::FramePtr scaled_;
};

inline const std::uint8_t* bytes_of_row(const AVFrame& frame, int y) {
  return frame.data[0] + static_cast<std::ptrdiff_t>(y) * frame.linesize[0];
}

}  // namespace lcdfx::depth
