#include "y4m.h"

#include <string>

namespace {

constexpr Vec3 kLumaWeights{.2126f, .7152f, .0722f};

char to_byte(float value) { return static_cast<char>(static_cast<int>(value + .5f)); }

void write_header(std::ostream& out, size_t width, size_t height, const char* format) {
  out << "YUV4MPEG2 W" << width << " H" << height << " F" << kFramesPerSecond << ":1 Ip A1:1 " << format
      << '\n';
}

}  // namespace

void write_colour(std::ostream& out, const std::vector<Pixel>& pixels, size_t width, size_t height,
                  bool first) {
  if (first) write_header(out, width, height, "C420jpeg XCOLORRANGE=LIMITED");
  std::string luma, blue, red;
  for (const Pixel& pixel : pixels) luma += to_byte(16 + 219 * dot(pixel.colour, kLumaWeights));
  for (size_t y = 0; y < height; y += 2) {
    for (size_t i = y * width; i < (y + 1) * width; i += 2) {
      const Vec3 mean = (pixels[i].colour + pixels[i + 1].colour + pixels[i + width].colour +
                         pixels[i + width + 1].colour) *
                        .25f;
      blue += to_byte(128 + 112 / (1 - kLumaWeights.z) * (mean.z - dot(mean, kLumaWeights)));
      red += to_byte(128 + 112 / (1 - kLumaWeights.x) * (mean.x - dot(mean, kLumaWeights)));
    }
  }
  out << "FRAME\n" << luma << blue << red << std::flush;
}

void write_depth(std::ostream& out, const std::vector<Pixel>& pixels, size_t width, size_t height,
                 bool first) {
  if (first) write_header(out, width / 2, height / 2, "Cmono16 XCOLORRANGE=FULL");
  std::string bytes;
  for (size_t y = 0; y < height; y += 2) {
    // One sample in four, not their mean, which would invent distances along edges.
    for (size_t i = y * width; i < (y + 1) * width; i += 2) {
      const auto millimetres = static_cast<int>(std::min(1000 * pixels[i].depth + .5f, 65535.f));
      bytes += static_cast<char>(millimetres & 0xff);
      bytes += static_cast<char>(millimetres >> 8);
    }
  }
  out << "FRAME\n" << bytes << std::flush;
}
