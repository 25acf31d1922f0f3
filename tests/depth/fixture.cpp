#include "fixture.hpp"

#include <fmt/core.h>

#include <cmath>
#include "support/failure.hpp"

namespace lcdfx::test {

std::string pgm(Size size, int white, const Pattern& pattern, int frame) {
  std::string bytes = fmt::format("P5\n{} {}\n{}\n", size.width, size.height, white);
  for (int i = 0; i < size.width * size.height; ++i) {
    const auto sample = static_cast<int>(pattern(i % size.width, i / size.width, frame));
    if (white > 255) bytes += static_cast<char>(sample >> 8);
    bytes += static_cast<char>(sample);
  }
  return bytes;
}

std::string y4m(Size size, int frames, const Pattern& pattern) {
  std::string bytes =
      fmt::format("YUV4MPEG2 W{} H{} F30:1 Ip Cmono XCOLORRANGE=FULL\n", size.width, size.height);
  for (int frame = 0; frame < frames; ++frame) {
    bytes += "FRAME\n" +
             raw_frames<std::uint8_t>(size, 1, [&](int x, int y, int) { return pattern(x, y, frame); });
  }
  return bytes;
}

double distance_at(const DepthMap& map, int x, int y) {
  const double sample = depth::with_sample_type(
      map, [&]<class Sample>(Sample) { return static_cast<double>(depth::row_of<Sample>(map, y)[x]); });
  const double distance = sample * map.scale + map.offset;
  return !map.has_holes || (sample > 0 && distance < 1e4) ? distance : INFINITY;
}

std::vector<double> distances_of(const DepthMap& map) {
  std::vector<double> distances(depth::area_of(depth::size_of(map)));
  for (int i = 0; i < std::ssize(distances); ++i)
    distances[i] = distance_at(map, i % map.width, i / map.width);
  return distances;
}

double worst_error(const DepthMap& map, const Pattern& expected) {
  double worst = 0;
  for (int i = 0; i < map.width * map.height; ++i) {
    const double found = distance_at(map, i % map.width, i / map.width);
    const double wanted = expected(i % map.width, i / map.width, 0);
    if (std::isnan(found)) return INFINITY;
    if (found != wanted) worst = std::max(worst, std::abs(found - wanted));
  }
  return worst;
}

int number_in(const depth::HeldMap& held) {
  return static_cast<int>(std::lround(distance_at(held.map, 0, 0) * 255));
}

std::unique_ptr<depth::Source> DepthTest::open(const std::string& source) {
  settings_.source = source;
  const auto notify = [this](Severity severity, const std::string& message) {
    const std::lock_guard lock(mutex_);
    if (severity == Severity::kWarning) warnings_.push_back(message);
  };
  return depth::open(settings_, fade_, video_, notify, {});
}

depth::HeldMap DepthTest::first_map(const std::string& source) {
  return open(source)->open_cursor()->at({.picture = video_.first_picture});
}

std::string DepthTest::refusal(const std::string& source) {
  return failure_of([&] { first_map(source); });
}

void DepthTest::use_video(const std::string& path) {
  media::VideoReader reader({.path = path}, {});
  const media::Demuxer& demuxer = reader.demuxer();
  video_.input.path = path;
  video_.conformance = media::conformance_of(demuxer.video(), *reader.peek());
  video_.frame_rate = demuxer.frame_rate();
  video_.repeatable = true;
  video_.stated_seconds = demuxer.is_still_picture() ? std::nullopt : demuxer.stated_seconds();
  first_picture_ = media::conformed(*reader.peek(), video_.conformance);
  video_.first_picture = first_picture_.get();
}

depth::Moment DepthTest::moment(int number) const {
  return {number / av_q2d(video_.frame_rate), number, video_.first_picture};
}

std::string DepthTest::encode(const std::string& name, const std::string& raw,
                              const std::string& input_options, const std::string& output_options,
                              Size size) {
  ffmpeg(words(fmt::format("-f rawvideo -s {}x{} {} -i", size.width, size.height, input_options)) +
         Arguments{scratch_.write("frames.raw", raw)} + words(output_options) + Arguments{scratch_ / name});
  return scratch_ / name;
}

std::string DepthTest::counting_video(const std::string& name, int frames, const std::string& rate,
                                      const std::string& output_options) {
  return encode(name, raw_frames<std::uint8_t>(kMapSize, frames, [](int, int, int frame) { return frame; }),
                "-pix_fmt gray -r " + rate, output_options);
}

std::vector<std::string> DepthTest::warnings() {
  const std::lock_guard lock(mutex_);
  return warnings_;
}

}  // namespace lcdfx::test
