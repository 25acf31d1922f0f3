#pragma once

#include <span>
#include <vector>

#include "media/av.hpp"

// Every difference between the FFmpeg releases that lcdfx builds with, from 5.1 on.
namespace lcdfx::media {

#if LIBAVFORMAT_VERSION_MAJOR >= 61
using WrittenBytes = const std::uint8_t*;
#else
using WrittenBytes = std::uint8_t*;
#endif

inline bool is_interlaced(const AVFrame& frame) {
#ifdef AV_FRAME_FLAG_INTERLACED
  return (frame.flags & AV_FRAME_FLAG_INTERLACED) != 0;
#else
  return frame.interlaced_frame != 0;
#endif
}

template <class Frame>
auto& duration_of(Frame& frame) {
#if LIBAVUTIL_VERSION_MAJOR >= 58
  return frame.duration;
#else
  return frame.pkt_duration;
#endif
}

/// Empty when the stream has none of this type.
inline std::span<const std::uint8_t> side_data(const AVStream& stream, AVPacketSideDataType type) {
#if LIBAVFORMAT_VERSION_MAJOR >= 61
  const AVPacketSideData* entry =
      av_packet_side_data_get(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data, type);
  return entry == nullptr ? std::span<const std::uint8_t>{} : std::span{entry->data, entry->size};
#else
  std::size_t size = 0;
  const std::uint8_t* data = av_stream_get_side_data(&stream, type, &size);
  return {data, size};
#endif
}

inline void set_side_data(AVStream& stream, AVPacketSideDataType type, std::span<const std::uint8_t> bytes) {
#if LIBAVFORMAT_VERSION_MAJOR >= 61
  std::uint8_t* data =
      allocated(av_packet_side_data_new(&stream.codecpar->coded_side_data,
                                        &stream.codecpar->nb_coded_side_data, type, bytes.size(), 0))
          ->data;
#else
  std::uint8_t* data = allocated(av_stream_new_side_data(&stream, type, bytes.size()));
#endif
  std::copy(bytes.begin(), bytes.end(), data);
}

/// Empty when the encoder takes any.
inline std::vector<AVPixelFormat> pixel_formats_of(const AVCodec& codec) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 13, 100)
  const void* config = nullptr;
  avcodec_get_supported_config(nullptr, &codec, AV_CODEC_CONFIG_PIX_FORMAT, 0, &config, nullptr);
  const auto* list = static_cast<const AVPixelFormat*>(config);
#else
  const AVPixelFormat* list = codec.pix_fmts;
#endif
  std::vector<AVPixelFormat> formats;
  for (; list != nullptr && *list != AV_PIX_FMT_NONE; ++list) formats.push_back(*list);
  return formats;
}

/// From FFmpeg 7 a filter graph's links carry the matrix and range, and convert when they differ.
inline std::string buffer_colour_arguments([[maybe_unused]] const AVFrame& frame) {
#if LIBAVUTIL_VERSION_MAJOR >= 59
  return ":colorspace=" + std::to_string(frame.colorspace) + ":range=" + std::to_string(frame.color_range);
#else
  return "";
#endif
}

}  // namespace lcdfx::media
