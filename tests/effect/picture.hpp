#pragma once

#include <string>
#include <vector>

#include "lcdfx/frame.hpp"

// Frames and depth maps that own their bytes, with guards around and between the rows.
namespace lcdfx::test {

/// Where rows lie in a buffer. Both distances count samples, so they leave no alignment to rely on.
struct Padding {
  /// Planes and rows start on multiples of 256 bytes, as a codec's do, before the distances are added.
  bool aligned = true;
  int before_plane = 0;
  int after_row = 0;
};

class Picture {
 public:
  explicit Picture(Size size = {1, 1}, PixelFormat format = PixelFormat::rgb24(), ColourSpace colour = {},
                   Padding padding = {});

  [[nodiscard]] Size size() const { return {shape_.width, shape_.height}; }
  [[nodiscard]] const PixelFormat& format() const { return shape_.format; }
  [[nodiscard]] const ColourSpace& colour() const { return shape_.colour; }
  [[nodiscard]] int channels() const { return format().alpha ? 4 : 3; }
  [[nodiscard]] int max_code() const { return (1 << format().bits) - 1; }

  /// The pixels that share one of a channel's samples.
  [[nodiscard]] Size block(int channel) const;

  /// The code value of the sample that covers a pixel.
  [[nodiscard]] int code(int channel, int x, int y) const;
  void set_code(int channel, int x, int y, int value);

  /// Whether every byte outside the rows is as it was, and every unused low bit is zero.
  [[nodiscard]] bool is_tidy() const;

  std::vector<std::uint8_t>& bytes() { return bytes_; }
  [[nodiscard]] const std::vector<std::uint8_t>& bytes() const { return bytes_; }

  /// A view of a copy of `bytes()`.
  [[nodiscard]] Frame frame_at(std::uint8_t* copy, Memory memory) const;

 private:
  struct Plane {
    std::ptrdiff_t start = 0;
    std::ptrdiff_t row_bytes = 0;
    int rows = 0;
  };

  [[nodiscard]] int sample_bytes() const { return format().bits > 8 ? 2 : 1; }
  [[nodiscard]] std::ptrdiff_t place(int channel, int x, int y) const;
  [[nodiscard]] int word(int channel, int x, int y) const;

  Frame shape_;
  std::array<Plane, 4> planes_{};
  std::vector<std::uint8_t> bytes_;
};

struct DepthPicture {
  /// All but the pointer and the stride.
  DepthMap map;
  /// Row by row, as they are stored.
  std::vector<float> samples;
  Padding padding;

  [[nodiscard]] std::vector<std::uint8_t> bytes() const;
  [[nodiscard]] DepthMap map_at(const std::uint8_t* copy, Memory memory) const;
};

struct NamedFormat {
  std::string name;
  PixelFormat format;
};

const std::vector<NamedFormat>& pixel_formats();

template <class Visit>
void for_each_pixel(Size size, Visit visit) {
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) visit(x, y);
  }
}

}  // namespace lcdfx::test
