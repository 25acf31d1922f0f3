#pragma once

#include <cuda_runtime_api.h>

#include "effect/frame_plan.hpp"

// Each of these queues kernels. Everything that the plan points to must be in the GPU's memory.
namespace lcdfx::cuda {

/// Fills the cells, and the plan's entry of the history if the frame is measured.
void sample_cells(const effect::FramePlan& plan, effect::CellGrid cells, effect::GreySum* history,
                  cudaStream_t stream);

/// `halo` is room for two HaloGrids.
void tone_cells(const effect::FramePlan& plan, effect::CellGrid cells, effect::CellGrid toned,
                const effect::GreySum* history, float* halo, cudaStream_t stream);

void shade_pixels(const effect::FramePlan& plan, effect::CellGrid cells, cudaStream_t stream);

/// Throws if this build has no code for the current GPU.
void check_kernels_load();

}  // namespace lcdfx::cuda
