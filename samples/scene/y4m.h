#pragma once

#include <ostream>
#include <vector>

#include "renderer.h"

constexpr int kFramesPerSecond = 30;

// Each appends one YUV4MPEG2 frame, after the stream's header if it is the first.
// Colour is 4:2:0 limited-range BT.709; depth is 16-bit millimetres at half the width and height.
void write_colour(std::ostream& out, const std::vector<Pixel>& pixels, size_t width, size_t height,
                  bool first);
void write_depth(std::ostream& out, const std::vector<Pixel>& pixels, size_t width, size_t height,
                 bool first);
