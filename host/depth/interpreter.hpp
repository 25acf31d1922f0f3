#pragma once

#include "depth/colour_map.hpp"

namespace lcdfx::depth {

enum class Encoding {
  /// Shades of grey from black to white, by the frame's own range.
  kLevels,
  /// 16-bit grey: a count of some unit of length, where 0 is no reading.
  kCounts,
  kFloats,
};

Encoding encoding_of(const AVFrame& frame);

/// What a stored map's samples mean.
struct Reading {
  /// Of the map, for messages.
  std::string name;
  Encoding encoding = Encoding::kLevels;
  /// Where levels are drawn in false colours.
  std::optional<Colouring> colouring;
  DepthKind kind = DepthKind::kDistance;
  std::optional<double> unit_metres;
  media::Orientation turn;

  [[nodiscard]] bool is_z_buffer() const {
    return kind == DepthKind::kZBuffer || kind == DepthKind::kReversedZ;
  }
  /// Whether the map spans 0..1 from its own nearest to its own farthest.
  [[nodiscard]] bool is_relative() const {
    return encoding != Encoding::kFloats &&
           (kind == DepthKind::kInverse ||
            (kind == DepthKind::kDistance && encoding == Encoding::kLevels && !unit_metres));
  }
};

/// Turns stored frames into maps, without a copy where the back ends can read them as they are.
class Interpreter {
 public:
  explicit Interpreter(Reading reading) : reading_(std::move(reading)) {}

  HeldMap interpret(const SharedFrame& frame);

 private:
  HeldMap stored_values(const SharedFrame& frame);
  HeldMap to_distances(HeldMap values, int bits);

  Reading reading_;
  std::optional<ColourReader> colours_;
  MapPool pool_;
};

}  // namespace lcdfx::depth
