#pragma once

#include "depth/estimate/grid.hpp"

// A picture whose depth is known, to find out what an unknown model takes and gives.
namespace lcdfx::depth {

/// A paved yard between brick walls, with two boxes in it.
RgbaPicture draw_trial_scene(Size size);

/// From -1 to 1: how well an estimate of that picture follows its nearness, both overall and along each row.
/// The rows matter because a model that sees nothing still guesses that lower is nearer.
double trial_score(const Field& estimate);

}  // namespace lcdfx::depth
