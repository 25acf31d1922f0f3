#include <algorithm>

#include "cuda/kernels.hpp"
#include "cuda/launch.cuh"

namespace lcdfx::cuda {
namespace {

using effect::CellGrid;
using effect::FramePlan;
using effect::Rgb;

constexpr int kMeanThreads = 256;
constexpr int kRowsPerBatch = 12;

struct Plane {
  const std::uint8_t* data;
  std::ptrdiff_t stride_bytes;
  /// Samples for each `1 << shift_x` pixels. 0 when the plane holds no colour.
  int step;
  int shift_x, shift_y;
  int row_samples;
};

/// A block takes some cells of one row. Each thread sums four columns of samples of one plane from top to
/// bottom, whatever channels they are; then each cell's thread adds up the columns that are its own.
struct MeanTask {
  Plane planes[4];
  bool aligned;
  int cells_per_block;
  /// As many as a block's threads cover at once. Wider cells take several turns.
  int pixels_per_turn;
};

template <class Sample>
__device__ uint4 sum_four_columns(const Plane& plane, int first, int top, int bottom, bool aligned) {
  const int first_row = top >> plane.shift_y;
  const int end_row = effect::covering(bottom, plane.shift_y);
  const std::uint8_t* start = plane.data + first_row * plane.stride_bytes + first * sizeof(Sample);
  const auto weight = [&](int row) {
    return static_cast<unsigned>(effect::pixels_covered(row, plane.shift_y, top, bottom));
  };
  unsigned sums[4] = {};
  if (!aligned || first + 4 > plane.row_samples) {
    for (int row = first_row; row < end_row; ++row, start += plane.stride_bytes) {
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        if (first + i < plane.row_samples) sums[i] += reinterpret_cast<const Sample*>(start)[i] * weight(row);
      }
    }
    return {sums[0], sums[1], sums[2], sums[3]};
  }
  using Word = std::conditional_t<sizeof(Sample) == 1, unsigned, uint2>;
  const auto add = [&](Word word, unsigned times) {
    if constexpr (sizeof(Sample) == 1) {
#pragma unroll
      for (int i = 0; i < 4; ++i) sums[i] = __dp4a(word, times << (8 * i), sums[i]);
    } else {
      sums[0] = __dp2a_lo(word.x, times, sums[0]);
      sums[1] = __dp2a_lo(word.x, times << 8, sums[1]);
      sums[2] = __dp2a_lo(word.y, times, sums[2]);
      sums[3] = __dp2a_lo(word.y, times << 8, sums[3]);
    }
  };
  const auto load = [&](int row) {
    return __ldg(reinterpret_cast<const Word*>(start + row * plane.stride_bytes));
  };
  // A batch's loads are all on their way before the first is needed.
  const int rows = end_row - first_row;
  for (int batch = 0; batch < rows; batch += kRowsPerBatch) {
    Word words[kRowsPerBatch];
#pragma unroll
    for (int i = 0; i < kRowsPerBatch; ++i) words[i] = batch + i < rows ? load(batch + i) : Word{};
#pragma unroll
    for (int i = 0; i < kRowsPerBatch; ++i) add(words[i], 1);
  }
  // A shared row counts twice, but for one that the cell's edge cuts in two.
  const uint4 whole{sums[0] << plane.shift_y, sums[1] << plane.shift_y, sums[2] << plane.shift_y,
                    sums[3] << plane.shift_y};
  sums[0] = sums[1] = sums[2] = sums[3] = 0;
  if ((top & plane.shift_y) != 0) add(load(0), 1);
  if ((bottom & plane.shift_y) != 0) add(load(rows - 1), 1);
  return {whole.x - sums[0], whole.y - sums[1], whole.z - sums[2], whole.w - sums[3]};
}

__device__ Rgb to_colour(const FramePlan& plan, Rgb words) {
  effect::decode(plan.decoding, [&](auto step) { words = step(words); });
  return clamp(words, plan.decoding.peak);
}

__device__ void add_to_history(effect::GreySum grey, effect::GreySum* entry) {
  for (int distance = 16; distance > 0; distance /= 2) grey += __shfl_down_sync(0xffffffff, grey, distance);
  if (threadIdx.x % 32 == 0 && grey != 0) atomicAdd(entry, grey);
}

template <class Sample>
__global__ void __launch_bounds__(kMeanThreads)
    mean_cells(const __grid_constant__ FramePlan plan, const __grid_constant__ MeanTask task, CellGrid cells,
               effect::GreySum* history) {
  __shared__ uint4 column_sums[kMeanThreads];
  release_next_kernel();
  const std::int32_t* edges = plan.layout.x.edges;
  const int row = blockIdx.y;
  const int first_cell = blockIdx.x * task.cells_per_block;
  const int end_cell = min(first_cell + task.cells_per_block, cells.columns);
  const int cell = first_cell + threadIdx.x;
  const int top = plan.layout.y.edges[row];
  const int bottom = plan.layout.y.edges[row + 1];
  const int block_left = edges[first_cell];
  const int block_right = edges[end_cell];
  const int cell_left = edges[min(cell, end_cell)];
  const int cell_right = edges[min(cell + 1, end_cell)];

  Rgb sum = effect::splat(0);
  for (int left = block_left; left < block_right; left += task.pixels_per_turn) {
    const int right = min(left + task.pixels_per_turn, block_right);
    if (left > block_left) __syncthreads();
    // Where each plane's sample 0 would lie among the sums.
    int origins[4];
    int own_plane = -1;
    int own_sample = 0;
    int taken = 0;
#pragma unroll
    for (int p = 0; p < 4; ++p) {
      const Plane& plane = task.planes[p];
      const int first = (left >> plane.shift_x) * plane.step & ~3;
      const int end = (effect::covering(right, plane.shift_x) * plane.step + 3) & ~3;
      origins[p] = taken - first;
      const int sample = 4 * static_cast<int>(threadIdx.x) - origins[p];
      if (sample >= first && sample < end) {
        own_plane = p;
        own_sample = sample;
      }
      taken += end - first;
    }
    if (own_plane >= 0)
      column_sums[threadIdx.x] =
          sum_four_columns<Sample>(task.planes[own_plane], own_sample, top, bottom, task.aligned);
    __syncthreads();

    const int begin = max(cell_left, left);
    const int end = min(cell_right, right);
    if (begin >= end) continue;
    const auto total = [&](int channel) {
      const Channel& where = plan.source.format.channels[channel];
      const int origin = where.plane == 0   ? origins[0]
                         : where.plane == 1 ? origins[1]
                         : where.plane == 2 ? origins[2]
                                            : origins[3];
      return effect::to_float(
          effect::sum_over_pixels(reinterpret_cast<const std::uint32_t*>(column_sums) + origin + where.offset,
                                  where.step, effect::shift_x(plan.source.format, channel), begin, end));
    };
    sum = sum + Rgb{total(0), total(1), total(2)};
  }

  effect::GreySum grey = 0;
  if (cell < end_cell) {
    const int pixels = (cell_right - cell_left) * (bottom - top);
    const Rgb colour = to_colour(
        plan, per_channel(sum, [&](float total) { return __fdiv_rn(total, effect::to_float(pixels)); }));
    cells.set(cell, row, colour);
    grey = effect::grey_sum(colour, pixels);
  }
  if (plan.grey.frames > 0) add_to_history(grey, history + plan.grey.newest);
}

__global__ void point_cells(const __grid_constant__ FramePlan plan, CellGrid cells) {
  release_next_kernel();
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y;
  if (column >= cells.columns) return;
  cells.set(column, row,
            to_colour(plan, effect::bilinear_words(plan.source, plan.layout.x.sample_positions[column],
                                                   plan.layout.y.sample_positions[row])));
}

MeanTask plan_means(const Frame& source, int columns) {
  MeanTask task{.aligned = has_aligned_rows(source)};
  for (int channel = 0; channel < 3; ++channel) {
    const Channel& where = source.format.channels[channel];
    task.planes[where.plane] = {
        source.planes[where.plane],
        source.stride_bytes[where.plane],
        where.step,
        effect::shift_x(source.format, channel),
        effect::shift_y(source.format, channel),
        effect::plane_extent(source, where.plane).row_bytes / effect::sample_bytes(source.format)};
  }
  // Each plane may need a word more at either end, and a shared sample more.
  int samples_per_pair = 0;
  int spare_samples = 0;
  for (const Plane& plane : task.planes) {
    samples_per_pair += 2 * plane.step >> plane.shift_x;
    spare_samples += plane.step > 0 ? 6 + plane.step : 0;
  }
  task.pixels_per_turn = (4 * kMeanThreads - spare_samples) / samples_per_pair * 2;
  const int cell_width = static_cast<int>(blocks_for(source.width, columns));
  const int most_cells = std::clamp(task.pixels_per_turn / cell_width, 1, kMeanThreads);
  task.cells_per_block =
      static_cast<int>(blocks_for(columns, static_cast<int>(blocks_for(columns, most_cells))));
  return task;
}

}  // namespace

void sample_cells(const FramePlan& plan, CellGrid cells, effect::GreySum* history, cudaStream_t stream) {
  if (plan.grey.frames > 0)
    check(cudaMemsetAsync(history + plan.grey.newest, 0, sizeof *history, stream), "clearing GPU memory");
  if (plan.needs_means()) {
    const MeanTask task = plan_means(plan.source, cells.columns);
    const dim3 grid(blocks_for(cells.columns, task.cells_per_block), cells.rows);
    if (plan.source.format.bits > 8) {
      launch<mean_cells<std::uint16_t>>(Start::kAfterPrevious, grid, kMeanThreads, stream, plan, task, cells,
                                        history);
    } else {
      launch<mean_cells<std::uint8_t>>(Start::kAfterPrevious, grid, kMeanThreads, stream, plan, task, cells,
                                       history);
    }
  }
  if (plan.sampling != Sampling::kMean) {
    launch<point_cells>(Start::kAfterPrevious, dim3(blocks_for(cells.columns, 64), cells.rows), 64, stream,
                        plan, cells);
  }
}

void check_kernels_load() {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, point_cells), "loading the kernels");
}

}  // namespace lcdfx::cuda
