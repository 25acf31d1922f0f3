#pragma once

#include "effect/arithmetic.hpp"
#include "lcdfx/frame.hpp"

// Where a frame's samples are.
namespace lcdfx::effect {

inline constexpr int kAlpha = 3;

LCDFX_PORTABLE const Channel& channel_of(const PixelFormat& format, int channel) {
  return format.channels[static_cast<std::size_t>(channel)];
}

LCDFX_PORTABLE int sample_bytes(const PixelFormat& format) { return format.bits > 8 ? 2 : 1; }

inline int row_bytes_of(const DepthMap& map) {
  return map.width * (map.sample == DepthMap::Sample::kFloat    ? 4
                      : map.sample == DepthMap::Sample::kUint16 ? 2
                                                                : 1);
}
LCDFX_PORTABLE int shift_x(const PixelFormat& format, int channel) {
  return channel == 1 || channel == 2 ? format.chroma_shift_x : 0;
}

LCDFX_PORTABLE int shift_y(const PixelFormat& format, int channel) {
  return channel == 1 || channel == 2 ? format.chroma_shift_y : 0;
}

/// Whether Cb and Cr take turns in one plane, as in NV12.
LCDFX_PORTABLE bool has_paired_chroma(const PixelFormat& format) {
  const Channel& blue = format.channels[1];
  const Channel& red = format.channels[2];
  return blue.plane == red.plane && blue.step == 2 && red.offset == blue.offset + 1;
}

/// How many samples it takes to cover this many pixels.
LCDFX_PORTABLE int covering(int pixels, int shift) { return (pixels + shift) >> shift; }

/// The first sample of one of a channel's own rows.
template <class Sample>
LCDFX_PORTABLE Sample* channel_row(const Frame& frame, int channel, int row) {
  const Channel& where = channel_of(frame.format, channel);
  const auto plane = static_cast<std::size_t>(where.plane);
  return reinterpret_cast<Sample*>(frame.planes[plane] + row * frame.stride_bytes[plane]) + where.offset;
}

/// The stored word of the sample that covers a pixel.
LCDFX_PORTABLE float word_at(const Frame& frame, int channel, int x, int y) {
  const int index = (x >> shift_x(frame.format, channel)) * channel_of(frame.format, channel).step;
  const int row = y >> shift_y(frame.format, channel);
  return frame.format.bits > 8 ? to_float(channel_row<const std::uint16_t>(frame, channel, row)[index])
                               : to_float(channel_row<const std::uint8_t>(frame, channel, row)[index]);
}

LCDFX_PORTABLE Rgb words_at(const Frame& frame, int x, int y) {
  return {word_at(frame, 0, x, y), word_at(frame, 1, x, y), word_at(frame, 2, x, y)};
}

/// Turns a source's alpha word into the target's code.
LCDFX_PORTABLE float alpha_scale(const PixelFormat& source, const PixelFormat& target) {
  return to_float((1 << target.bits) - 1) / to_float(((1 << source.bits) - 1) << source.shift);
}

/// The part of a plane that holds samples. Empty for a plane that the format does not use.
struct PlaneExtent {
  int row_bytes = 0;
  int rows = 0;
};

inline PlaneExtent plane_extent(const Frame& frame, int plane) {
  PlaneExtent extent;
  for (int channel = 0; channel < (frame.format.alpha ? 4 : 3); ++channel) {
    const Channel& where = channel_of(frame.format, channel);
    if (where.plane != plane) continue;
    const int samples = covering(frame.width, shift_x(frame.format, channel)) * where.step;
    extent.row_bytes = greater(extent.row_bytes, samples * sample_bytes(frame.format));
    extent.rows = covering(frame.height, shift_y(frame.format, channel));
  }
  return extent;
}

}  // namespace lcdfx::effect
