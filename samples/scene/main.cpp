#include <charconv>
#include <fstream>
#include <iostream>
#include <string_view>

#include "renderer.h"
#include "y4m.h"

namespace {

constexpr size_t kClipFrames = 6 * kFramesPerSecond, kLargestSide = 8192;

bool parse(std::string_view text, size_t& value) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc{} && end == text.data() + text.size();
}

bool is_valid_side(size_t pixels) { return pixels > 0 && pixels <= kLargestSide && pixels % 2 == 0; }

}  // namespace

int main(int argc, char** argv) {
  size_t width = 1280, height = 720, first = 0, count = kClipFrames;
  bool valid = argc == 3 || argc == 5 || argc == 7;
  if (valid && argc >= 5) valid = parse(argv[3], width) && parse(argv[4], height);
  if (valid && argc == 7) valid = parse(argv[5], first) && parse(argv[6], count);
  if (!valid || !is_valid_side(width) || !is_valid_side(height) || count == 0) {
    std::cerr << "usage: lcdfx-scene COLOUR_OUT DEPTH_OUT [WIDTH HEIGHT [FIRST_FRAME FRAME_COUNT]]\n"
              << "WIDTH and HEIGHT are even and at most " << kLargestSide << "; the clip has " << kClipFrames
              << " frames.\n";
    return 2;
  }

  Renderer renderer(width, height);
  std::ofstream colour(argv[1], std::ios::binary), depth;
  for (size_t i = 0; i < count && colour && depth; ++i) {
    const float seconds = static_cast<float>((first + i) % kClipFrames) / kFramesPerSecond;
    const std::vector<Pixel>& pixels = renderer.render(harbour_at(seconds));
    write_colour(colour, pixels, width, height, i == 0);
    // Opened late: a reader of two FIFOs may want the first one's header before it opens the second.
    if (i == 0) depth.open(argv[2], std::ios::binary);
    write_depth(depth, pixels, width, height, i == 0);
  }
  if (colour && depth) return 0;
  std::cerr << "lcdfx-scene: cannot write " << argv[colour ? 2 : 1] << '\n';
  return 1;
}
