#pragma once

#include <algorithm>
#include <vector>

#include "cpu/rows.hpp"
#include "effect/tone.hpp"

// Sampling and toning, one row of cells at a time.
namespace lcdfx::cpu {

/// One thread's working memory for sampling.
struct SamplingScratch {
  void fit(int width) {
    const std::size_t samples = (static_cast<std::size_t>(width) + 1) * 4;
    for (std::vector<std::uint32_t>& sums : plane_sums) sums.resize(samples);
    short_sums.resize(samples);
  }

  std::array<std::vector<std::uint32_t>, 4> plane_sums;
  std::vector<std::uint16_t> short_sums;
};

/// Sums each column of the plane that holds `channel` over the pixel rows [top, bottom).
template <class Sample>
inline void sum_columns(const Frame& frame, int channel, int top, int bottom, SamplingScratch& scratch) {
  const int plane = effect::channel_of(frame.format, channel).plane;
  const int count = effect::plane_extent(frame, plane).row_bytes / static_cast<int>(sizeof(Sample));
  const int shift = effect::shift_y(frame.format, channel);
  const auto add_rows = [&]<class Sum>(Sum* sums) {
    const auto row_at = [&](int row) {
      return reinterpret_cast<const Sample*>(frame.planes[plane] + row * frame.stride_bytes[plane]);
    };
    const auto weight = [&](int row) {
      return static_cast<Sum>(effect::pixels_covered(row, shift, top, bottom));
    };
    std::fill_n(sums, count, 0);
    const int last = (bottom - 1) >> shift;
    for (int row = top >> shift; row <= last; row += 2) {
      const Sample* upper = row_at(row);
      const Sample* lower = row_at(std::min(row + 1, last));
      const Sum upper_weight = weight(row);
      const Sum lower_weight = row < last ? weight(row + 1) : 0;
      for_row(count, [=](int x) { sums[x] += upper[x] * upper_weight + lower[x] * lower_weight; });
    }
  };
  std::uint32_t* sums = scratch.plane_sums[plane].data();
  if constexpr (sizeof(Sample) == 1) {
    // Sums that fit in 16 bits go through twice as many lanes.
    if (bottom - top <= 257) {
      add_rows(scratch.short_sums.data());
      std::copy_n(scratch.short_sums.data(), count, sums);
      return;
    }
  }
  add_rows(sums);
}

inline void mean_words(const effect::FramePlan& plan, int row, RgbRow out, SamplingScratch& scratch) {
  const Frame& source = plan.source;
  const effect::AxisTables& columns = plan.layout.x;
  const int top = plan.layout.y.edges[row];
  const int bottom = plan.layout.y.edges[row + 1];
  const bool cells_are_pixels = columns.cells == source.width && bottom - top == 1;
  unsigned summed_planes = 0;
  for (int channel = 0; channel < 3; ++channel) {
    float* means = out.planes[channel];
    if (cells_are_pixels) {
      // The last column apart, because shared chroma is loaded in pairs.
      load_words(source, channel, top, 0, source.width & ~1, means);
      means[source.width - 1] = effect::word_at(source, channel, source.width - 1, top);
      continue;
    }
    const Channel where = effect::channel_of(source.format, channel);
    if ((summed_planes >> where.plane & 1) == 0) {
      with_sample_type(source.format, [&]<class Sample>(Sample) {
        sum_columns<Sample>(source, channel, top, bottom, scratch);
      });
      summed_planes |= 1U << where.plane;
    }
    const std::uint32_t* sums = scratch.plane_sums[where.plane].data() + where.offset;
    const int shift = effect::shift_x(source.format, channel);
    const std::int32_t* edges = columns.edges;
    for (int cell = 0; cell < columns.cells; ++cell) {
      const std::uint64_t sum =
          effect::sum_over_pixels(sums, where.step, shift, edges[cell], edges[cell + 1]);
      means[cell] = effect::to_float(static_cast<std::int64_t>(sum));
    }
    for_row(columns.cells, [=](int cell) {
      means[cell] /= effect::to_float((edges[cell + 1] - edges[cell]) * (bottom - top));
    });
  }
}

/// Fills one row of cells from the source. Returns the row's share of the frame's grey, if it is measured.
inline effect::GreySum sample_row(const effect::FramePlan& plan, const effect::CellGrid& cells, int row,
                                  SamplingScratch& scratch) {
  const RgbRow out = row_of(cells, row);
  const effect::LayoutTables& layout = plan.layout;
  const auto to_colours = [&] {
    effect::decode(plan.decoding, out.each(cells.columns));
    out.each(cells.columns)([peak = plan.decoding.peak](Rgb colour) { return clamp(colour, peak); });
  };
  effect::GreySum grey = 0;
  if (plan.needs_means()) {
    mean_words(plan, row, out, scratch);
    to_colours();
  }
  if (plan.grey.frames > 0) {
    const int height = layout.y.edges[row + 1] - layout.y.edges[row];
    for (int x = 0; x < cells.columns; ++x) {
      grey += effect::grey_sum(out.at(x), (layout.x.edges[x + 1] - layout.x.edges[x]) * height);
    }
  }
  if (plan.sampling != Sampling::kMean) {
    for (int x = 0; x < cells.columns; ++x) {
      out.set(x, effect::bilinear_words(plan.source, layout.x.sample_positions[x],
                                        layout.y.sample_positions[row]));
    }
    to_colours();
  }
  return grey;
}

struct ToneInputs {
  effect::CellGrid cells;
  effect::HaloGrid halo;
  float gain;
};

inline void tone_row(const effect::FramePlan& plan, const ToneInputs& inputs, const effect::CellGrid& toned,
                     int row) {
  // Local copies tell the compiler that the loops' stores change none of them.
  const effect::FramePlan own_plan = plan;
  const ToneInputs own = inputs;
  const RgbRow out = row_of(toned, row);
  effect::tone(own_plan, own.cells, own.halo, own.gain, row, [&](auto step) {
    for_row(own.cells.columns, [&](int x) { out.set(x, step(out.at(x), x)); });
  });
}

/// Fills `inputs.halo` with the blurred overexposure of the cells.
inline void spread_halo(const ToneInputs& inputs, const effect::HaloGrid& overexposed) {
  const effect::HaloGrid glow = inputs.halo;
  std::fill_n(overexposed.values, effect::HaloGrid::kFloats, 0.0F);
  for (int y = 0; y < glow.rows; ++y) {
    for (int x = 0; x < glow.columns; ++x) {
      overexposed.at(x, y) = effect::overexposure(inputs.cells, overexposed, x, y, inputs.gain);
    }
  }
  for (int y = 0; y < glow.rows; ++y) {
    for_row(glow.columns, [=](int x) { glow.at(x, y) = effect::blurred(overexposed, x, y); });
  }
}

}  // namespace lcdfx::cpu
