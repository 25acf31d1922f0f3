#include "bench/made_up_video.hpp"

#include <algorithm>

#include "effect/noise.hpp"
#include "media/encoder_choice.hpp"
#include "media/output_file.hpp"
#include "pipeline/backends.hpp"

namespace lcdfx::benchmark {
namespace {

constexpr Size kMapSize{480, 270};
constexpr int kRate = 60;
constexpr int kTextureSide = 512;

/// Tiling noise with detail at every scale, so that the codecs have about as much to do as in a game.
const std::vector<std::uint8_t>& texture() {
  static const std::vector<std::uint8_t> kTexture = [] {
    std::vector<std::uint8_t> values;
    for (int y = 0; y < kTextureSide; ++y) {
      for (int x = 0; x < kTextureSide; ++x) {
        float value = 40;
        for (int level = 2; level < 8; ++level) {
          value += effect::uniform(effect::hash(effect::hash(level, y >> level), x >> level), 0) *
                   effect::to_float(6 * level);
        }
        values.push_back(static_cast<std::uint8_t>(value));
      }
    }
    return values;
  }();
  return kTexture;
}

}  // namespace

media::VideoFormat made_up_format(Size size, AVPixelFormat pixel_format) {
  return {.size = size,
          .pixel_format = pixel_format,
          .matrix = AVCOL_SPC_BT709,
          .range = AVCOL_RANGE_MPEG,
          .time_base = {1, kRate},
          .frame_rate = {kRate, 1}};
}

media::FramePtr made_up_frame(const media::VideoFormat& format, int number) {
  const media::FramePtr frame = media::make_picture(AV_PIX_FMT_YUV420P, format.size);
  format.tag(*frame);
  frame->pts = number;
  for (int plane = 0; plane < 3; ++plane) {
    const int shift = plane == 0 ? 0 : 1;
    const int rows = (frame->height + shift) >> shift;
    for (int y = 0; y < rows; ++y) {
      const int drift = (plane * 170 + number * (2 + 2 * (y * 6 / rows))) >> shift;
      const std::uint8_t* from =
          &texture()[static_cast<std::size_t>((y + plane * 99) % kTextureSide) * kTextureSide];
      std::uint8_t* to = frame->data[plane] + std::ptrdiff_t{y} * frame->linesize[plane];
      for (int x = 0; x < (frame->width + shift) >> shift; ++x)
        to[x] = (from[(x + drift) % kTextureSide] >> shift) + 64 * shift;
    }
  }
  return media::conformed(*frame, {.size = format.size, .format = format.pixel_format});
}

MadeUpDepth::MadeUpDepth() {
  for (int y = 0; y < kMapSize.height; ++y) {
    for (int x = 0; x < kMapSize.width; ++x) {
      const bool thing = std::hypot(x % 160 - 80, y - 130) < 50;
      samples_.push_back(static_cast<std::uint8_t>(thing ? x / 4 : std::min(255, 2 * (kMapSize.height - y))));
    }
  }
}

DepthMap MadeUpDepth::map(const std::uint8_t* data, Memory memory) {
  return {.data = data,
          .stride_bytes = kMapSize.width,
          .width = kMapSize.width,
          .height = kMapSize.height,
          .memory = memory};
}

MadeUpClip::MadeUpClip(Size size) {
  // GPUs decode H.264 only up to 4096 pixels a side, and encoding HEVC this large is slow.
  const bool huge = std::max(size.width, size.height) > 4096;
  const media::EncoderRequest request{
      .output = {.codec = huge ? "libx265" : "libx264",
                 .encoder_options = {{"preset", huge ? "ultrafast" : "superfast"}}},
      .source = made_up_format(size, AV_PIX_FMT_YUV420P)};
  media::EncoderSpec spec = media::choose_encoder(request, [](Severity, const std::string&) {});
  spec.global_header = true;
  spec.threads = std::min(pipeline::usable_cores(), 16);
  format_ = spec.format;
  media::Encoder encoder(spec, nullptr);
  const auto keep = [&](media::PacketPtr packet) { packets_.push_back(std::move(packet)); };
  for (int number = 0; number < (huge ? 6 : 30); ++number) {
    media::FramePtr frame = made_up_frame(format_, number);
    frame->pts = av_rescale_q(number, {1, kRate}, format_.time_base);
    encoder.encode(std::move(frame), keep);
  }
  encoder.encode(nullptr, keep);
  parameters_ = encoder.parameters();
}

void MadeUpClip::write(const std::string& path, std::int64_t frames) const {
  constexpr std::int64_t kMostBytes = 1'000'000'000;
  media::OutputFile file(path, media::Location::kFile, path);
  AVFormatContext* opened = nullptr;
  media::check(avformat_alloc_output_context2(&opened, nullptr, "mp4", nullptr), path);
  const std::unique_ptr<AVFormatContext, void (*)(AVFormatContext*)> muxer(opened, avformat_free_context);
  muxer->pb = file.context();
  AVStream& stream = *media::allocated(avformat_new_stream(opened, nullptr));
  media::check(avcodec_parameters_copy(stream.codecpar, parameters_.get()), path);
  stream.time_base = format_.time_base;
  media::check(avformat_write_header(opened, nullptr), path);
  for (std::int64_t written = 0; written < frames && avio_tell(muxer->pb) < kMostBytes;
       written += std::ssize(packets_)) {
    const std::int64_t shift = av_rescale_q(written, {1, kRate}, format_.time_base);
    for (const media::PacketPtr& original : packets_) {
      const media::PacketPtr packet(media::allocated(av_packet_clone(original.get())));
      packet->pts += shift;
      packet->dts += shift;
      packet->duration = av_rescale_q(1, {1, kRate}, format_.time_base);
      av_packet_rescale_ts(packet.get(), format_.time_base, stream.time_base);
      media::check(av_write_frame(opened, packet.get()), path);
    }
  }
  media::check(av_write_trailer(opened), path);
  file.close();
}

}  // namespace lcdfx::benchmark
