#include "effect/picture.hpp"

#include <algorithm>
#include <cstring>

namespace lcdfx::test {
namespace {

constexpr std::uint8_t kGuard = 0xa5;
constexpr std::ptrdiff_t kGuardBytes = 256;

std::ptrdiff_t padded(std::ptrdiff_t bytes, const Padding& padding, std::ptrdiff_t extra_bytes) {
  return (padding.aligned ? (bytes + 255) / 256 * 256 : bytes) + extra_bytes;
}

std::ptrdiff_t depth_sample_bytes(const DepthMap& map) {
  if (map.sample == DepthMap::Sample::kFloat) return 4;
  return map.sample == DepthMap::Sample::kUint16 ? 2 : 1;
}

std::ptrdiff_t depth_start(const DepthPicture& depth) {
  return kGuardBytes + depth.padding.before_plane * depth_sample_bytes(depth.map);
}

std::ptrdiff_t depth_stride(const DepthPicture& depth) {
  const std::ptrdiff_t size = depth_sample_bytes(depth.map);
  return padded(depth.map.width * size, depth.padding, depth.padding.after_row * size);
}

}  // namespace

Picture::Picture(Size size, PixelFormat format, ColourSpace colour, Padding padding)
    : shape_{size.width, size.height, format, colour} {
  const std::ptrdiff_t sample = sample_bytes();
  for (int channel = 0; channel < channels(); ++channel) {
    const Channel where = format.channels[channel];
    Plane& plane = planes_[where.plane];
    const int columns = (size.width - 1) / block(channel).width + 1;
    plane.row_bytes = std::max(plane.row_bytes, sample * columns * where.step);
    plane.rows = (size.height - 1) / block(channel).height + 1;
  }
  std::ptrdiff_t end = 0;
  for (std::size_t i = 0; i < planes_.size() && planes_[i].rows > 0; ++i) {
    planes_[i].start = padded(end + kGuardBytes, padding, padding.before_plane * sample);
    shape_.stride_bytes[i] = padded(planes_[i].row_bytes, padding, padding.after_row * sample);
    end = planes_[i].start + shape_.stride_bytes[i] * planes_[i].rows;
  }
  bytes_.assign(end + kGuardBytes, kGuard);
}

Size Picture::block(int channel) const {
  if (channel != 1 && channel != 2) return {1, 1};
  return {1 << format().chroma_shift_x, 1 << format().chroma_shift_y};
}

std::ptrdiff_t Picture::place(int channel, int x, int y) const {
  const Channel where = format().channels[channel];
  const std::ptrdiff_t index = x / block(channel).width * where.step + where.offset;
  return planes_[where.plane].start + y / block(channel).height * shape_.stride_bytes[where.plane] +
         index * sample_bytes();
}

int Picture::word(int channel, int x, int y) const {
  if (sample_bytes() == 1) return bytes_[place(channel, x, y)];
  std::uint16_t stored = 0;
  std::memcpy(&stored, &bytes_[place(channel, x, y)], sizeof stored);
  return stored;
}

int Picture::code(int channel, int x, int y) const { return word(channel, x, y) >> format().shift; }

void Picture::set_code(int channel, int x, int y, int value) {
  const auto stored = static_cast<std::uint16_t>(std::clamp(value, 0, max_code()) << format().shift);
  if (sample_bytes() == 1) {
    bytes_[place(channel, x, y)] = static_cast<std::uint8_t>(stored);
  } else {
    std::memcpy(&bytes_[place(channel, x, y)], &stored, sizeof stored);
  }
}

bool Picture::is_tidy() const {
  std::vector<std::uint8_t> outside = bytes_;
  for (std::size_t i = 0; i < planes_.size(); ++i) {
    for (int row = 0; row < planes_[i].rows; ++row) {
      std::fill_n(&outside[planes_[i].start + row * shape_.stride_bytes[i]], planes_[i].row_bytes, kGuard);
    }
  }
  bool tidy = outside == std::vector(outside.size(), kGuard);
  if (format().bits % 8 == 0) return tidy;
  for (int channel = 0; channel < channels(); ++channel) {
    for_each_pixel(size(), [&](int x, int y) {
      tidy = tidy && (word(channel, x, y) & ~(max_code() << format().shift)) == 0;
    });
  }
  return tidy;
}

Frame Picture::frame_at(std::uint8_t* copy, Memory memory) const {
  Frame frame = shape_;
  frame.memory = memory;
  for (std::size_t i = 0; i < planes_.size(); ++i) {
    if (copy != nullptr && planes_[i].rows > 0) frame.planes[i] = copy + planes_[i].start;
  }
  return frame;
}

std::vector<std::uint8_t> DepthPicture::bytes() const {
  std::vector<std::uint8_t> stored(depth_start(*this) + depth_stride(*this) * map.height, kGuard);
  for_each_pixel({map.width, map.height}, [&](int x, int y) {
    const auto store = [&](auto value) {
      std::memcpy(&stored[depth_start(*this) + y * depth_stride(*this) + x * sizeof value], &value,
                  sizeof value);
    };
    const float value = samples[y * map.width + x];
    switch (map.sample) {
      case DepthMap::Sample::kUint8: store(static_cast<std::uint8_t>(value)); break;
      case DepthMap::Sample::kUint16: store(static_cast<std::uint16_t>(value)); break;
      case DepthMap::Sample::kFloat: store(value); break;
    }
  });
  return stored;
}

DepthMap DepthPicture::map_at(const std::uint8_t* copy, Memory memory) const {
  DepthMap view = map;
  view.data = copy + depth_start(*this);
  view.stride_bytes = depth_stride(*this);
  view.memory = memory;
  return view;
}

const std::vector<NamedFormat>& pixel_formats() {
  static const auto kFormats = [] {
    const auto with_bits = [](PixelFormat format, int bits) {
      format.bits = bits;
      return format;
    };
    const auto with_alpha = [](PixelFormat format) {
      format.alpha = true;
      return format;
    };
    const auto with_channels = [](PixelFormat format, std::array<Channel, 4> channels) {
      format.channels = channels;
      return format;
    };
    const PixelFormat gbrp{.rgb = true, .channels = {{{2, 0, 1}, {0, 0, 1}, {1, 0, 1}, {3, 0, 1}}}};
    std::vector<NamedFormat> formats{
        {"nv12", PixelFormat::nv12()},
        {"nv21", with_channels(PixelFormat::nv12(), {{{0, 0, 1}, {1, 1, 2}, {1, 0, 2}}})},
        {"nv16", with_channels(PixelFormat::yuv422p(), PixelFormat::nv12().channels)},
        {"nv24", with_channels(PixelFormat::yuv444p(), PixelFormat::nv12().channels)},
        {"p010", PixelFormat::p010()},
        {"p016", with_bits(PixelFormat::nv12(), 16)},
        {"yuyv422", with_channels(PixelFormat::yuv422p(), {{{0, 0, 2}, {0, 1, 4}, {0, 3, 4}}})},
        {"uyvy422", with_channels(PixelFormat::yuv422p(), {{{0, 1, 2}, {0, 0, 4}, {0, 2, 4}}})},
        {"yuva420p", with_alpha(PixelFormat::yuv420p())},
        {"yuva444p10", with_alpha(PixelFormat::yuv444p(10))},
        {"gbrp", gbrp},
        {"gbrp10", with_bits(gbrp, 10)},
        {"gbrap16", with_alpha(with_bits(gbrp, 16))},
        {"rgb24", PixelFormat::rgb24()},
        {"rgba", PixelFormat::rgba()},
        {"bgra", PixelFormat::bgra()},
        {"rgb48", with_bits(PixelFormat::rgb24(), 16)},
        {"rgba64", with_bits(PixelFormat::rgba(), 16)}};
    for (const int bits : {8, 10, 12, 16}) {
      formats.push_back({"yuv420p" + std::to_string(bits), PixelFormat::yuv420p(bits)});
      formats.push_back({"yuv422p" + std::to_string(bits), PixelFormat::yuv422p(bits)});
      formats.push_back({"yuv444p" + std::to_string(bits), PixelFormat::yuv444p(bits)});
    }
    return formats;
  }();
  return kFormats;
}

}  // namespace lcdfx::test
