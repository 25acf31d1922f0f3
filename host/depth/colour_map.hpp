#pragma once

#include "depth/scaler.hpp"

// The false colours in which depth estimators draw their results.
namespace lcdfx::depth {

/// The colours of the levels 0 to 255.
struct ColourMap {
  const char* name;
  std::array<std::array<std::int16_t, 256>, 3> channels;
};

struct Colouring {
  const ColourMap* map = nullptr;
  /// OpenCV writes BT.601 at any size and tags nothing, so this is whichever fits best.
  AVColorSpace matrix = AVCOL_SPC_UNSPECIFIED;
};

/// Whether a frame is all one colour, and so says little about the others.
bool is_blank(const AVFrame& frame);

/// Nothing for a grey frame. Throws, naming `name`, for colours that follow no known map.
std::optional<Colouring> colouring_of(const AVFrame& frame, const std::string& name);

/// Turns false colours back into levels in 0..1.
class ColourReader {
 public:
  explicit ColourReader(Colouring colouring);

  HeldMap levels_of(const AVFrame& frame, MapPool& pool);

 private:
  Colouring colouring_;
  Scaler scaler_{AV_PIX_FMT_RGBA, SWS_POINT};
  /// By a hash of the colour: its 24 bits, then its level. Only colours near the map's ever come.
  std::vector<std::uint32_t> known_;
};

}  // namespace lcdfx::depth
