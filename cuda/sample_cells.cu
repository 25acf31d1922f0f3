#include <algorithm>

#include "cuda/kernels.hpp"
#include "cuda/launch.cuh"

namespace lcdfx::cuda {
namespace {

using effect::CellGrid;
using effect::FramePlan;
using effect::Rgb;

constexpr int kMeanThreads = 128;
/// One for each channel, and one idle.
constexpr int kThreadsPerCell = 4;
/// Each thread loads this much of a row at once.
constexpr int kWordBytes = 8;

struct Plane {
  const std::uint8_t* data;
  std::ptrdiff_t stride_bytes;
  /// Samples for each `1 << shift_x` pixels. 0 when the plane holds no colour.
  int step;
  int shift_x, shift_y;
  int row_samples;
  int first_thread;
};

/// A block takes some cells of one row. Each thread sums a few columns of one plane from top to bottom,
/// whatever channels they are; then a thread for each cell and channel adds up the columns that are its own.
struct MeanTask {
  Plane planes[3];
  bool aligned;
  int cells_per_block;
  /// As many as a block's threads cover at once. Wider cells take several turns.
  int pixels_per_turn;
};

/// The sums of the columns that one word covers.
template <class Sample>
struct alignas(16) ColumnSums {
  static constexpr int kCount = kWordBytes / sizeof(Sample);

  unsigned values[kCount] = {};

  /// All the loads are on their way before the first is needed.
  template <int kRows>
  __device__ void add_rows(const std::uint8_t*& row, std::ptrdiff_t stride_bytes) {
    uint2 words[kRows];
#pragma unroll
    for (uint2& word : words) {
      word = __ldg(reinterpret_cast<const uint2*>(row));
      row += stride_bytes;
    }
    add_halves(words, &uint2::x, values);
    add_halves(words, &uint2::y, values + kCount / 2);
  }

  /// Adding whole words and, apart, their odd samples takes two instructions a word. The even samples'
  /// sums are what is left of the first once the second is taken out.
  template <int kRows>
  __device__ static void add_halves(const uint2 (&words)[kRows], unsigned uint2::*half, unsigned* sums) {
    unsigned all = 0;
    unsigned odd = 0;
#pragma unroll
    for (const uint2& word : words) {
      all += word.*half;
      odd += sizeof(Sample) == 1 ? __byte_perm(word.*half, 0, 0x4341) : word.*half >> 16;
    }
    const unsigned even = all - (odd << 8 * sizeof(Sample));
    if constexpr (sizeof(Sample) == 1) {
      sums[0] += even & 0xffff;
      sums[1] += odd & 0xffff;
      sums[2] += even >> 16;
      sums[3] += odd >> 16;
    } else {
      sums[0] += even;
      sums[1] += odd;
    }
  }
};

template <class Sample>
__device__ ColumnSums<Sample> sum_columns(const Plane& plane, int first, int top, int bottom, bool aligned) {
  constexpr int kCount = ColumnSums<Sample>::kCount;
  const std::ptrdiff_t stride = plane.stride_bytes;
  const auto row_at = [&](int y) {
    return plane.data + (y >> plane.shift_y) * stride + first * sizeof(Sample);
  };
  ColumnSums<Sample> sums;
  if (!aligned || first + kCount > plane.row_samples) {
#pragma unroll 4
    for (int y = top; y < bottom; ++y) {
#pragma unroll
      for (int i = 0; i < kCount; ++i) {
        if (first + i < plane.row_samples) sums.values[i] += reinterpret_cast<const Sample*>(row_at(y))[i];
      }
    }
    return sums;
  }
  // A shared row counts twice, but once where the cell's edge cuts it in two.
  const std::uint8_t* row = row_at(top + plane.shift_y);
  int rows = (bottom >> plane.shift_y) - effect::covering(top, plane.shift_y);
  for (; rows >= 24; rows -= 24) sums.template add_rows<24>(row, stride);
  if (rows >= 12) sums.template add_rows<12>(row, stride), rows -= 12;
  if (rows >= 6) sums.template add_rows<6>(row, stride), rows -= 6;
  if (rows >= 3) sums.template add_rows<3>(row, stride), rows -= 3;
#pragma unroll 1
  for (; rows > 0; --rows) sums.template add_rows<1>(row, stride);
#pragma unroll
  for (unsigned& sum : sums.values) sum <<= plane.shift_y;
  if ((bottom & plane.shift_y) != 0) sums.template add_rows<1>(row, stride);
  if ((top & plane.shift_y) != 0) sums.template add_rows<1>(row = row_at(top), stride);
  return sums;
}

__device__ Rgb to_colour(const FramePlan& plan, Rgb words) {
  effect::decode(plan.decoding, [&](auto step) { words = step(words); });
  return clamp(words, plan.decoding.peak);
}

/// Stores a mean, and returns its share of the frame's grey.
__device__ effect::GreySum keep_cell(const FramePlan& plan, const CellGrid& cells, int column, int row,
                                     Rgb words, int pixels) {
  const Rgb colour = to_colour(plan, words);
  cells.set(column, row, colour);
  return effect::grey_sum(colour, pixels);
}

/// A warp's threads all call this.
__device__ void add_grey(const FramePlan& plan, effect::GreySum* history, effect::GreySum grey) {
  if (plan.grey.frames == 0) return;
  for (int distance = 16; distance > 0; distance /= 2) grey += __shfl_down_sync(kWholeWarp, grey, distance);
  if (threadIdx.x % 32 == 0 && grey != 0) atomicAdd(history + plan.grey.newest, grey);
}

template <class Sample>
__global__ void __launch_bounds__(kMeanThreads)
    mean_cells(const __grid_constant__ FramePlan plan, const __grid_constant__ MeanTask task, CellGrid cells,
               effect::GreySum* history) {
  constexpr int kCount = ColumnSums<Sample>::kCount;
  __shared__ std::uint32_t __align__(16) column_sums[kMeanThreads * kCount];
  const std::int32_t* edges = plan.layout.x.edges;
  const int thread = threadIdx.x;
  const int row = blockIdx.y;
  const int first_cell = blockIdx.x * task.cells_per_block;
  const int end_cell = min(first_cell + task.cells_per_block, cells.columns);
  const int cell = first_cell + thread / kThreadsPerCell;
  const int channel = thread % kThreadsPerCell;
  const Channel where = plan.source.format.channels[channel];
  const int top = plan.layout.y.edges[row];
  const int bottom = plan.layout.y.edges[row + 1];
  const int block_left = edges[first_cell];
  const int block_right = edges[end_cell];
  const int cell_left = edges[min(cell, end_cell)];
  const int cell_right = edges[min(cell + 1, end_cell)];

  // Each plane has a fixed range of the block's threads.
  const auto first_sample = [](const Plane& plane, int x) {
    return (x >> plane.shift_x) * plane.step & -kCount;
  };
  const Plane& summed =
      task.planes[(thread >= task.planes[1].first_thread) + (thread >= task.planes[2].first_thread)];
  const Plane& wanted = task.planes[min(where.plane, 2)];
  // In this order, so that the next kernel may read the depth without waiting.
  await_previous_kernel();
  release_next_kernel();
  std::uint64_t sum = 0;
  for (int left = block_left; left < block_right; left += task.pixels_per_turn) {
    const int right = min(left + task.pixels_per_turn, block_right);
    if (left > block_left) __syncthreads();
    const int first = first_sample(summed, left) + (thread - summed.first_thread) * kCount;
    if (first < effect::covering(right, summed.shift_x) * summed.step) {
      reinterpret_cast<ColumnSums<Sample>*>(column_sums)[thread] =
          sum_columns<Sample>(summed, first, top, bottom, task.aligned);
    }
    __syncthreads();
    const int begin = max(cell_left, left);
    const int end = min(cell_right, right);
    if (begin >= end || channel == effect::kAlpha) continue;
    const std::uint32_t* sums =
        column_sums + wanted.first_thread * kCount - first_sample(wanted, left) + where.offset;
    sum +=
        effect::sum_over_pixels(sums, where.step, effect::shift_x(plan.source.format, channel), begin, end);
  }

  const int pixels = (cell_right - cell_left) * (bottom - top);
  const float mean = effect::to_float(sum) / effect::to_float(pixels);
  const Rgb words{mean, __shfl_down_sync(kWholeWarp, mean, 1), __shfl_down_sync(kWholeWarp, mean, 2)};
  add_grey(plan, history,
           channel == 0 && cell < end_cell ? keep_cell(plan, cells, cell, row, words, pixels) : 0);
}

/// Where each pixel is a cell, there is nothing to add up.
__global__ void pixel_cells(const __grid_constant__ FramePlan plan, CellGrid cells,
                            effect::GreySum* history) {
  release_next_kernel();
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  effect::GreySum grey = 0;
  for (int y = blockIdx.y; x < cells.columns && y < cells.rows; y += gridDim.y)
    grey += keep_cell(plan, cells, x, y, effect::words_at(plan.source, x, y), 1);
  add_grey(plan, history, grey);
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
  const int word_samples = kWordBytes / effect::sample_bytes(source.format);
  MeanTask task{.aligned = has_aligned_rows(source, kWordBytes)};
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
  constexpr int kSpareThreads = 3;
  int samples_per_pair = 0;
  int threads = kMeanThreads;
  for (const Plane& plane : task.planes) {
    samples_per_pair += 2 * plane.step >> plane.shift_x;
    if (plane.step > 0) threads -= kSpareThreads;
  }
  const int pairs = threads * word_samples / samples_per_pair;
  int next_thread = 0;
  for (Plane& plane : task.planes) {
    plane.first_thread = next_thread;
    if (plane.step > 0)
      next_thread += pairs * (2 * plane.step >> plane.shift_x) / word_samples + kSpareThreads;
  }
  task.pixels_per_turn = 2 * pairs;
  const int most_cells =
      std::clamp(task.pixels_per_turn / groups_for(source.width, columns), 1, kMeanThreads / kThreadsPerCell);
  task.cells_per_block = groups_for(columns, groups_for(columns, most_cells));
  return task;
}

}  // namespace

void sample_cells(const FramePlan& plan, CellGrid cells, effect::GreySum* history, cudaStream_t stream) {
  if (plan.grey.frames > 0)
    check(cudaMemsetAsync(history + plan.grey.newest, 0, sizeof *history, stream), "clearing GPU memory");
  if (plan.needs_means() && cells.columns == plan.source.width && cells.rows == plan.source.height) {
    launch<pixel_cells>(Start::kAfterPrevious,
                        {dim3(groups_for(cells.columns, 256), rows_at_once(cells.columns, cells.rows)), 256},
                        stream, plan, cells, history);
  } else if (plan.needs_means()) {
    const MeanTask task = plan_means(plan.source, cells.columns);
    const dim3 grid(groups_for(cells.columns, task.cells_per_block), cells.rows);
    if (plan.source.format.bits > 8) {
      launch<mean_cells<std::uint16_t>>(Start::kBesidePrevious, {grid, kMeanThreads}, stream, plan, task,
                                        cells, history);
    } else {
      launch<mean_cells<std::uint8_t>>(Start::kBesidePrevious, {grid, kMeanThreads}, stream, plan, task,
                                       cells, history);
    }
  }
  if (plan.sampling != Sampling::kMean) {
    launch<point_cells>(Start::kAfterPrevious, {dim3(groups_for(cells.columns, 64), cells.rows), 64}, stream,
                        plan, cells);
  }
}

void check_kernels_load() {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, point_cells), "loading the kernels");
}

}  // namespace lcdfx::cuda
