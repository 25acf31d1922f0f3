#pragma once

#include "cpu/cell_rows.hpp"
#include "cpu/cpu_backend.hpp"
#include "cpu/strip_shader.hpp"

namespace lcdfx::cpu {

/// The row loops, compiled for one vector level.
struct Loops {
  decltype(&cpu::sample_row) sample_row;
  decltype(&cpu::spread_halo) spread_halo;
  decltype(&cpu::tone_row) tone_row;
  void (*shade_band)(StripShader&, const effect::FramePlan&, const effect::CellGrid&, int top, int bottom);
};

Loops loops_for(VectorLevel level);

}  // namespace lcdfx::cpu
