#include "depth/interpreter.hpp"

extern "C" {
#include <libavutil/bswap.h>
}

#include <fmt/core.h>

#include <bit>

namespace lcdfx::depth {
namespace {

const AVPixFmtDescriptor& layout_of(const AVFrame& frame) {
  return *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
}

bool is_flagged(const AVFrame& frame, std::uint64_t flags) { return (layout_of(frame).flags & flags) != 0; }

/// The first channel, whose samples must be whole words of this type.
template <class Sample>
HeldMap first_channel(const SharedFrame& frame, DepthMap like, MapPool& pool) {
  const AVComponentDescriptor& channel = layout_of(*frame).comp[0];
  const bool swapped = sizeof(Sample) > 1 &&
                       is_flagged(*frame, AV_PIX_FMT_FLAG_BE) != (std::endian::native == std::endian::big);
  const std::ptrdiff_t step = channel.step / static_cast<int>(sizeof(Sample));
  const int width = frame->width;
  like.data = frame->data[channel.plane] + channel.offset;
  like.stride_bytes = frame->linesize[channel.plane];
  like.width = width;
  like.height = frame->height;
  like.sample = kSampleOf<Sample>;
  if (step == 1 && !swapped && like.stride_bytes > 0) return {like, frame};
  return pool.make<Sample>(size_of(like), like, [&](int y, Sample* row) {
    const auto* stored = row_of<Sample>(like, y);
    for (int x = 0; x < width; ++x) row[x] = stored[x * step];
    for (int x = 0; swapped && x < width; ++x) {
      if constexpr (sizeof(Sample) == 2) row[x] = av_bswap16(row[x]);
      if constexpr (sizeof(Sample) == 4)
        row[x] = std::bit_cast<float>(av_bswap32(std::bit_cast<std::uint32_t>(row[x])));
    }
  });
}

/// For palettes and packed bits.
HeldMap unpacked_channel(const AVFrame& frame, const DepthMap& like, MapPool& pool) {
  std::array<const std::uint8_t*, 4> planes{frame.data[0], frame.data[1], frame.data[2], frame.data[3]};
  return pool.make<std::uint16_t>(size_of(frame), like, [&](int y, std::uint16_t* row) {
    av_read_image_line(row, planes.data(), frame.linesize, &layout_of(frame), 0, y, 0, frame.width,
                       static_cast<int>(is_flagged(frame, AV_PIX_FMT_FLAG_PAL)));
  });
}

/// Sets the scale and offset that put black at 0 and white at 1.
DepthMap level_scale(const AVFrame& frame, int shift) {
  const int bits = layout_of(frame).comp[0].depth;
  if (frame.format == AV_PIX_FMT_MONOWHITE) return {.scale = -1, .offset = 1};
  if (frame.color_range != AVCOL_RANGE_MPEG || bits < 8)
    return {.scale = 1 / static_cast<float>(((1 << bits) - 1) << shift)};
  return {.scale = 1 / static_cast<float>(219 << (bits - 8 + shift)), .offset = -16.0F / 219};
}

template <class Convert>
HeldMap converted(const DepthMap& map, MapPool& pool, Convert convert) {
  return with_sample_type(map, [&]<class Sample>(Sample) {
    return pool.make<float>(size_of(map), {.scale = 1, .has_holes = true}, [map, convert](int y, float* row) {
      const auto* stored = row_of<Sample>(map, y);
      for (int x = 0; x < map.width; ++x)
        row[x] = convert(static_cast<float>(stored[x]) * map.scale + map.offset);
    });
  });
}

}  // namespace

Encoding encoding_of(const AVFrame& frame) {
  if (is_flagged(frame, AV_PIX_FMT_FLAG_FLOAT)) return Encoding::kFloats;
  const AVPixFmtDescriptor& layout = layout_of(frame);
  return layout.nb_components < 3 && layout.comp[0].depth == 16 ? Encoding::kCounts : Encoding::kLevels;
}

HeldMap Interpreter::interpret(const SharedFrame& frame) {
  if (encoding_of(*frame) != reading_.encoding) {
    throw Error(fmt::format("{}: the depth map changes to {} midway; save all its frames in one format",
                            reading_.name, layout_of(*frame).name));
  }
  const HeldMap upright = to_distances(stored_values(frame), layout_of(*frame).comp[0].depth);
  return reading_.turn == media::Orientation{} ? upright : turned(upright.map, reading_.turn, pool_);
}

/// Floats as they are, and integers in 0..1. Not through swscale, which clips floats and dithers the rest.
HeldMap Interpreter::stored_values(const SharedFrame& frame) {
  if (reading_.colouring) {
    if (!colours_) colours_.emplace(*reading_.colouring);
    return colours_->levels_of(*frame, pool_);
  }
  const AVComponentDescriptor& channel = layout_of(*frame).comp[0];
  if (channel.depth == 32 && reading_.encoding == Encoding::kFloats)
    return first_channel<float>(frame, {.scale = 1}, pool_);
  if (channel.depth > 16 || is_flagged(*frame, AV_PIX_FMT_FLAG_FLOAT | AV_PIX_FMT_FLAG_BAYER)) {
    throw Error(fmt::format("{}: depth cannot be read from {}; save it as 16-bit grey or as EXR",
                            reading_.name, layout_of(*frame).name));
  }
  if (!is_flagged(*frame, AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_BITSTREAM)) {
    if (channel.depth == 8 && channel.shift == 0)
      return first_channel<std::uint8_t>(frame, level_scale(*frame, 0), pool_);
    const bool own_word = channel.step == 2 || channel.depth == 16;
    if (channel.depth > 8 && own_word)
      return first_channel<std::uint16_t>(frame, level_scale(*frame, channel.shift), pool_);
  }
  return unpacked_channel(*frame, level_scale(*frame, 0), pool_);
}

HeldMap Interpreter::to_distances(HeldMap values, int bits) {
  DepthMap& map = values.map;
  const auto unit = static_cast<float>(reading_.unit_metres.value_or(1));
  if (reading_.is_z_buffer()) {
    // The far plane is taken to be 1,000 times as far as the near one, as ReShade does. On it lies the sky.
    constexpr float kPlaneRatio = 1000;
    const bool reversed = reading_.kind == DepthKind::kReversedZ;
    return converted(map, pool_, [=](float stored) {
      const float nearness = reversed ? stored : 1 - stored;
      const float distance = unit / (1 + std::min(nearness, 1.0F) * (kPlaneRatio - 1));
      return nearness > 1e-7F ? distance : 0;
    });
  }
  if (reading_.kind == DepthKind::kInverse) {
    if (reading_.encoding == Encoding::kFloats)
      return converted(map, pool_, [=](float v) { return unit / v; });
    map.scale = -map.scale;
    map.offset = 1 - map.offset;
  } else if (reading_.encoding != Encoding::kLevels) {
    map.scale = reading_.encoding == Encoding::kCounts && !reading_.unit_metres ? 0.001F : unit;
    map.offset = 0;
    map.has_holes = true;
  } else if (reading_.unit_metres) {
    const float white_metres = unit * static_cast<float>((1 << bits) - 1);
    map.scale *= white_metres;
    map.offset *= white_metres;
  }
  return values;
}

}  // namespace lcdfx::depth
