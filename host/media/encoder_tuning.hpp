#pragma once

#include "media/encoder.hpp"

namespace lcdfx::media {

/// What an encoder is tuned for.
struct EncodingAim {
  Quality quality = Quality::kNormal;
  /// A still mask over large cells covers the picture, so a search for motion finds little.
  bool masked = false;
  /// Each frame must come out before the next goes in.
  bool low_delay = false;
};

/// lcdfx's own options for an encoder. docs/performance.md has the measurements behind them.
Dictionary tuned_options(const EncoderSpec& spec, const EncodingAim& aim);

/// What an encoder needs however it is tuned: to stay quiet, keep to its cores, and write headers that
/// suit every segment.
Dictionary with_essentials(const EncoderSpec& spec);

}  // namespace lcdfx::media
