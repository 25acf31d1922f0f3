#include "cuda/kernels.hpp"
#include "cuda/launch.cuh"
#include "effect/tone.hpp"

namespace lcdfx::cuda {
namespace {

using effect::CellGrid;
using effect::FramePlan;
using effect::HaloGrid;

constexpr int kToneThreads = 64;

/// Each of these kernels takes one thread for each column, and a row of blocks for each row.
__device__ int begin_column() {
  release_next_kernel();
  await_previous_kernel();
  return blockIdx.x * kToneThreads + threadIdx.x;
}

/// Also clears the border to the right and below, which a grid of another size may have used.
__global__ void gather_overexposure(const __grid_constant__ FramePlan plan, CellGrid cells,
                                    const effect::GreySum* history, HaloGrid halo) {
  const int x = begin_column();
  const int y = blockIdx.y;
  if (x >= halo.columns + effect::kHaloRadius) return;
  halo.at(x, y) =
      x < halo.columns && y < halo.rows ? effect::overexposure(cells, halo, x, y, plan.gain(history)) : 0;
}

__global__ void blur_halo(HaloGrid overexposed, HaloGrid glow) {
  const int x = begin_column();
  if (x < glow.columns) glow.at(x, blockIdx.y) = effect::blurred(overexposed, x, blockIdx.y);
}

/// A thread takes several rows of a large grid, because working the gain out costs more than a cell does.
__global__ void tone(const __grid_constant__ FramePlan plan, CellGrid cells, CellGrid toned,
                     const effect::GreySum* history, HaloGrid glow) {
  const int column = begin_column();
  if (column >= cells.columns) return;
  const float gain = plan.gain(history);
  for (int row = blockIdx.y; row < cells.rows; row += gridDim.y) {
    effect::Rgb colour = cells.at(column, row);
    effect::tone(plan, cells, glow, gain, row, [&](auto step) { colour = step(colour, column); });
    toned.set(column, row, colour);
  }
}

template <auto kKernel, class... Arguments>
void launch_over(int columns, int rows, cudaStream_t stream, const Arguments&... arguments) {
  launch<kKernel>(Start::kBesidePrevious, {dim3(groups_for(columns, kToneThreads), rows), kToneThreads},
                  stream, arguments...);
}

}  // namespace

void tone_cells(const FramePlan& plan, CellGrid cells, CellGrid toned, const effect::GreySum* history,
                float* halo, cudaStream_t stream) {
  const Size nodes = plan.halo_nodes;
  const HaloGrid glow{halo, nodes.width, nodes.height};
  if (plan.has_halo()) {
    const HaloGrid overexposed{halo + HaloGrid::kFloats, nodes.width, nodes.height};
    launch_over<gather_overexposure>(nodes.width + effect::kHaloRadius, nodes.height + effect::kHaloRadius,
                                     stream, plan, cells, history, overexposed);
    launch_over<blur_halo>(nodes.width, nodes.height, stream, overexposed, glow);
  }
  launch_over<tone>(cells.columns, rows_at_once(cells.columns, cells.rows), stream, plan, cells, toned,
                    history, glow);
}

}  // namespace lcdfx::cuda
