#include "depth/exr.hpp"

#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "media/demuxer.hpp"

namespace lcdfx::depth {
namespace {

/// Higher for a likelier name. `layer` ends in a dot unless it is empty.
int depth_likelihood(const Imf::Header& part, const std::string& channel) {
  const std::string layer = channel.substr(0, channel.rfind('.') + 1);
  std::string name = (part.hasName() ? part.name() + "." : "") + channel;
  for (char& letter : name) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  const std::string last = name.substr(name.rfind('.') + 1);
  // Normals and positions have a Z too.
  const bool lone_z = last == "z" && part.channels().findChannel(layer + "X") == nullptr &&
                      part.channels().findChannel(layer + "x") == nullptr;
  const bool says_depth = name.find("depth") != std::string::npos;
  const int by_layer = says_depth && name.find("denois") == std::string::npos ? 16 : says_depth ? 4 : 0;
  const int by_channel = last == "a" ? -32 : last == "r" || last == "v" || last == "x" ? 2 : 0;
  return by_layer + by_channel + (lone_z ? 8 : 0) + (layer.empty() ? 1 : 0);
}

std::pair<int, std::string> find_depth_channel(const Imf::MultiPartInputFile& file) {
  std::pair<int, std::string> best;
  int highest = INT32_MIN;
  for (int part = 0; part < file.parts(); ++part) {
    const Imf::ChannelList& channels = file.header(part).channels();
    for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
      const int likelihood = depth_likelihood(file.header(part), channel.name());
      if (likelihood <= highest) continue;
      highest = likelihood;
      best = {part, channel.name()};
    }
  }
  return best;
}

/// Floats for every pixel of a window, all NaN.
media::FramePtr frame_for_window(const Imath::Box2i& window, const std::string& path) {
  const auto side = [](std::int64_t first, std::int64_t last) {
    return static_cast<int>(std::min<std::int64_t>(last - first + 1, INT32_MAX));
  };
  const Size size{side(window.min.x, window.max.x), side(window.min.y, window.max.y)};
  media::check_frame_size(size.width, size.height, path);
  media::FramePtr frame = media::make_picture(AV_PIX_FMT_GRAYF32, size);
  std::fill_n(reinterpret_cast<float*>(frame->data[0]), frame->linesize[0] / sizeof(float) * frame->height,
              std::numeric_limits<float>::quiet_NaN());
  return frame;
}

float* exr_pixel(const AVFrame& frame, const Imath::Box2i& window, int x, int y) {
  return reinterpret_cast<float*>(frame.data[0] + std::ptrdiff_t{y - window.min.y} * frame.linesize[0]) +
         (x - window.min.x);
}

ExrDepth read_depth_channel(const std::string& path) {
  Imf::MultiPartInputFile file(path.c_str(), 0);
  const auto [number, channel] = find_depth_channel(file);
  const Imath::Box2i stored = file.header(number).dataWindow();
  const Imath::Box2i shown = file.header(number).displayWindow();
  media::FramePtr data = frame_for_window(stored, path);
  Imf::FrameBuffer buffer;
  buffer.insert(channel,
                Imf::Slice::Make(Imf::FLOAT, data->data[0], stored, sizeof(float), data->linesize[0]));
  Imf::InputPart part(file, number);
  part.setFrameBuffer(buffer);
  part.readPixels(stored.min.y, stored.max.y);
  if (stored == shown) return {std::move(data), channel};

  media::FramePtr frame = frame_for_window(shown, path);
  const int left = std::max(stored.min.x, shown.min.x);
  const int right = std::min(stored.max.x, shown.max.x);
  for (int y = std::max(stored.min.y, shown.min.y); left <= right && y <= std::min(stored.max.y, shown.max.y);
       ++y)
    std::copy_n(exr_pixel(*data, stored, left, y), right - left + 1, exr_pixel(*frame, shown, left, y));
  return {std::move(frame), channel};
}

}  // namespace

ExrDepth read_exr_depth(const std::string& path) {
  try {
    return read_depth_channel(path);
  } catch (const Iex::BaseExc& error) {
    throw Error(fmt::format("{}: not an EXR picture that can be read: {}", path, error.what()));
  }
}

}  // namespace lcdfx::depth
