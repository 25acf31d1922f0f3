#include "media/palette_maker.hpp"

namespace lcdfx::media {
namespace {

FramePtr with_palette(const FramePtr& frame) {
  // A palette for each frame keeps memory flat. Dither would blur the subpixels.
  FilterGraph graph(*frame, {1, 1},
                    "split[frame][copy];[copy]palettegen=stats_mode=single[palette];[frame][palette]"
                    "paletteuse=new=1:dither=none");
  graph.push(frame.get());
  graph.push(nullptr);
  return graph.pull();
}

}  // namespace

void PaletteMaker::push(FramePtr frame) {
  ended_ = !frame;
  if (frame) making_.push_back(std::async(std::launch::async, with_palette, std::move(frame)));
}

FramePtr PaletteMaker::pull() {
  if (making_.size() < (ended_ ? 1 : threads_)) return nullptr;
  std::future<FramePtr> oldest = std::move(making_.front());
  making_.pop_front();
  return oldest.get();
}

}  // namespace lcdfx::media
