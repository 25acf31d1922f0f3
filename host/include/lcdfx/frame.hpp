#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace lcdfx {
#pragma GCC visibility push(default)

/// The longest side of a frame or a depth map, in pixels.
inline constexpr int kMaxSide = 16384;

struct Size {
  int width = 0;
  int height = 0;

  bool operator==(const Size&) const = default;
};

enum class Memory { kHost, kDevice };

/// Where one channel's samples lie. Offset and step count samples, not bytes.
struct Channel {
  int plane = 0;
  int offset = 0;
  int step = 1;

  bool operator==(const Channel&) const = default;
};

/// How a frame stores its pixels. Samples of more than 8 bits are 16-bit words in the machine's byte order.
struct PixelFormat {
  bool rgb = false;
  bool alpha = false;
  int bits = 8;
  /// Unused low bits of each word: 6 in P010.
  int shift = 0;
  /// 1 where two columns, or two rows, share a chroma sample. Rows share only if columns do.
  int chroma_shift_x = 0;
  int chroma_shift_y = 0;
  /// Y, Cb, Cr or R, G, B, then alpha.
  std::array<Channel, 4> channels{{{0, 0, 1}, {1, 0, 1}, {2, 0, 1}, {3, 0, 1}}};

  bool operator==(const PixelFormat&) const = default;

  static constexpr PixelFormat yuv444p(int bits = 8) { return {.bits = bits}; }
  static constexpr PixelFormat yuv422p(int bits = 8) { return {.bits = bits, .chroma_shift_x = 1}; }
  static constexpr PixelFormat yuv420p(int bits = 8) {
    return {.bits = bits, .chroma_shift_x = 1, .chroma_shift_y = 1};
  }
  static constexpr PixelFormat nv12() {
    return {.chroma_shift_x = 1, .chroma_shift_y = 1, .channels = {{{0, 0, 1}, {1, 0, 2}, {1, 1, 2}, {}}}};
  }
  static constexpr PixelFormat p010() {
    PixelFormat format = nv12();
    format.bits = 10;
    format.shift = 6;
    return format;
  }
  static constexpr PixelFormat rgb24() {
    return {.rgb = true, .channels = {{{0, 0, 3}, {0, 1, 3}, {0, 2, 3}, {}}}};
  }
  static constexpr PixelFormat rgba() {
    return {.rgb = true, .alpha = true, .channels = {{{0, 0, 4}, {0, 1, 4}, {0, 2, 4}, {0, 3, 4}}}};
  }
  static constexpr PixelFormat bgra() {
    return {.rgb = true, .alpha = true, .channels = {{{0, 2, 4}, {0, 1, 4}, {0, 0, 4}, {0, 3, 4}}}};
  }
};

enum class Matrix { kBt601, kBt709, kBt2020, kSmpte240, kFcc };
enum class Transfer { kSdr, kPq, kHlg };

/// What the samples mean. RGB frames ignore the matrix and are always full range.
struct ColourSpace {
  Matrix matrix = Matrix::kBt709;
  bool full_range = false;
  Transfer transfer = Transfer::kSdr;
  /// The brightest that an HDR subpixel may get.
  float peak_nits = 1000;
};

/// A view of pixels that someone else owns.
struct Frame {
  int width = 0;
  int height = 0;
  PixelFormat format;
  ColourSpace colour;
  std::array<std::uint8_t*, 4> planes{};
  std::array<std::ptrdiff_t, 4> stride_bytes{};
  Memory memory = Memory::kHost;
};

/// A view of one frame's distances, at any resolution. A sample v stands for `v * scale + offset`.
struct DepthMap {
  enum class Sample { kUint8, kUint16, kFloat };
  static constexpr float kFarthestMetres = 1e4F;

  /// Null when there is no map.
  const std::uint8_t* data = nullptr;
  std::ptrdiff_t stride_bytes = 0;
  int width = 0;
  int height = 0;
  Sample sample = Sample::kUint8;
  float scale = 1.0F / 255;
  float offset = 0;
  /// Samples that are zero, negative, NaN or kFarthestMetres away are no reading: far, and never blended.
  bool has_holes = false;
  /// The ends of the fade where the look names none.
  float near = 0;
  float far = 1;
  Memory memory = Memory::kHost;
};

#pragma GCC visibility pop
}  // namespace lcdfx
