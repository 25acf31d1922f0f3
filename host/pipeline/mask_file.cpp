#include "pipeline/mask_file.hpp"

#include "effect/samples.hpp"
#include "media/conformer.hpp"
#include "media/pixel_formats.hpp"

namespace lcdfx::pipeline {

effect::MaskTile load_mask(const Look& look) {
  if (auto built_in = effect::built_in_mask(look.mask)) return *std::move(built_in);
  media::FramePtr picture = media::read_picture(look.mask, AV_PIX_FMT_NONE, kMaxMaskSide);
  if (!media::view_of(*picture).format.rgb)
    picture = media::read_picture(look.mask, AV_PIX_FMT_GBRAP, kMaxMaskSide);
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
