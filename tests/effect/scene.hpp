#pragma once

#include <optional>
#include <vector>

#include "effect/picture.hpp"
#include "lcdfx/look.hpp"

namespace lcdfx::test {

/// A picture of `cells` cells, row by row.
struct Texture {
  Size size;
  Size cells;
  std::vector<Colour> texels;
};

struct Shot {
  Picture source;
  std::optional<DepthPicture> depth;
  double seconds = 0;
  /// Counts toward automatic gain, and is not drawn.
  bool measure_only = false;
};

/// All that decides a run of output frames, and how a back end is asked for them.
struct Scene {
  Look look;
  /// Takes the place of the look's built-in mask.
  std::optional<Texture> texture;
  std::vector<Shot> shots;
  /// A blank of what each shot is drawn into.
  Picture target;
  int threads = 1;
  int in_flight = 1;
  /// Host pictures lie in the back end's own host memory, not on the heap.
  bool pinned = false;
};

}  // namespace lcdfx::test
