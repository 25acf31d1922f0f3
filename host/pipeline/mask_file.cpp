#include "pipeline/mask_file.hpp"

#include <fmt/core.h>

#include "effect/samples.hpp"
#include "media/conformer.hpp"
#include "media/pixel_formats.hpp"
#include "media/video_reader.hpp"

namespace lcdfx::pipeline {
namespace {

/// The file's first frame, upright and in RGB.
media::FramePtr read_mask_picture(const std::string& path) {
  media::VideoReader reader({.path = path}, {});
  const AVStream& stream = reader.demuxer().video();
  if (std::max(stream.codecpar->width, stream.codecpar->height) > kMaxMaskSide) {
    throw Error(fmt::format("{}: {}x{} is past the limit of {} pixels a side", path, stream.codecpar->width,
                            stream.codecpar->height, kMaxMaskSide));
  }
  const media::FramePtr frame = reader.read();
  if (!frame) throw reader.demuxer().undecodable();
  media::Conformance wanted = media::conformance_of(stream, *frame);
  if (!media::native_format(media::nearest_native(media::stored_format(*frame))).value().rgb)
    wanted.format = AV_PIX_FMT_GBRAP;
  return media::conformed(*frame, wanted);
}

}  // namespace

effect::MaskTile load_mask(const Look& look) {
  if (auto built_in = effect::built_in_mask(look.mask)) return *std::move(built_in);
  const media::FramePtr picture = read_mask_picture(look.mask);
  const Frame view = media::view_of(*picture);
  const float unit = 1 / effect::to_float((1 << view.format.bits) - 1);
  effect::MaskTile tile{{view.width, view.height}, look.mask_cells, {}};
  for (int y = 0; y < view.height; ++y) {
    for (int x = 0; x < view.width; ++x) {
      // What an editor leaves see-through is unlit, whatever colour it stored there.
      const float opacity = view.format.alpha ? effect::word_at(view, effect::kAlpha, x, y) * unit : 1;
      tile.texels.push_back(effect::words_at(view, x, y) * (unit * opacity));
    }
  }
  return tile;
}

}  // namespace lcdfx::pipeline
