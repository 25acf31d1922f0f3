#pragma once

#include <deque>
#include <future>

#include "media/filter_graph.hpp"

namespace lcdfx::media {

/// Reduces each frame to 256 colours of its own. That is most of a GIF's cost, so several are done at once.
class PaletteMaker {
 public:
  explicit PaletteMaker(int threads) : threads_(threads) {}

  /// Null ends the stream.
  void push(FramePtr frame);
  /// In order. Null when more must be pushed.
  FramePtr pull();

 private:
  std::size_t threads_;
  std::deque<std::future<FramePtr>> making_;
  bool ended_ = false;
};

}  // namespace lcdfx::media
