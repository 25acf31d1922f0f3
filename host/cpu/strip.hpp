#pragma once

#include <algorithm>
#include <cstring>

#include "cpu/rows.hpp"

// A frame is shaded in upright strips, narrow enough that their rows of floats stay in the first cache.
namespace lcdfx::cpu {

inline constexpr int kStripWidth = 384;
inline constexpr int kSpreadLanes = 8;

struct Strip {
  int left;
  /// Even where chroma is shared, so it may reach one pixel past the frame.
  int width;
};

/// One value for each of a strip's columns, with room for a vector that starts in the last.
struct alignas(64) StripFloats {
  std::array<float, kStripWidth + 2 * kSpreadLanes> values;

  float* data() { return values.data(); }
  [[nodiscard]] const float* data() const { return values.data(); }
};

struct StripColours {
  std::array<StripFloats, 3> planes;

  RgbRow row() { return {{planes[0].data(), planes[1].data(), planes[2].data()}}; }
};

/// Repeats each of a row of coarse values, such as cells or depth samples, over its columns of a strip.
class Spreader {
 public:
  /// `index_of(x)` is the value that the strip's column x takes. It never falls as x rises.
  template <class IndexOf>
  void prepare(int width, IndexOf index_of) {
    width_ = width;
    first_ = index_of(0);
    for_row(width, [&, first = first_](int x) { indices_[x] = index_of(x) - first; });
    count_ = indices_[width - 1] + 1;
    runs_ = 0;
    for (int x = 0; x < width; ++x) {
      if (x == 0 || indices_[x] != indices_[x - 1]) run_starts_[runs_++] = x;
    }
    run_starts_[runs_] = width;
    longest_run_ = 0;
    for (int run = 0; run < runs_; ++run)
      longest_run_ = std::max(longest_run_, run_starts_[run + 1] - run_starts_[run]);
  }

  [[nodiscard]] int first() const { return first_; }
  [[nodiscard]] int count() const { return count_; }

  /// `values` starts at index first().
  void spread(const float* values, float* out) const {
    if (runs_ == width_ && count_ == width_) {
      std::memcpy(out, values, width_ * sizeof(float));
    } else if (has_long_runs()) {
      fill_runs(out, [=](int run, int /*x*/, Lanes& lanes) { lanes = values[run] - Lanes{}; });
    } else {
      for_row(width_, [&](int x) { out[x] = values[indices_[x]]; });
    }
  }

  /// Then whole vectors beat a gather.
  [[nodiscard]] bool has_long_runs() const { return runs_ == count_ && runs_ * 3 <= width_ * 2; }

  /// Goes from each value toward the next by the column's weight. Only for long runs.
  void spread_mixed(const float* values, const float* weights, float* out) const {
    fill_runs(out, [=](int run, int x, Lanes& lanes) {
      std::memcpy(&lanes, weights + x, sizeof lanes);
      lanes = values[run] + (values[run + 1] - values[run]) * lanes;
    });
  }

 private:
  using Lanes = float __attribute__((vector_size(kSpreadLanes * sizeof(float))));

  /// Each run overwrites what the one before it spilled.
  template <class Fill>
  void fill_runs(float* out, Fill fill) const {
    const auto store = [=](int run, int x) {
      Lanes lanes;
      fill(run, x, lanes);
      std::memcpy(out + x, &lanes, sizeof lanes);
    };
    const int runs = runs_;
    if (longest_run_ <= kSpreadLanes) {
      for (int run = 0; run < runs; ++run) store(run, run_starts_[run]);
    } else if (longest_run_ <= 2 * kSpreadLanes) {
      for (int run = 0; run < runs; ++run) {
        const int x = run_starts_[run];
        store(run, x);
        store(run, x + kSpreadLanes);
      }
    } else {
      for (int run = 0; run < runs; ++run) {
        for (int x = run_starts_[run]; x < run_starts_[run + 1]; x += kSpreadLanes) store(run, x);
      }
    }
  }

  int width_ = 0;
  int first_ = 0;
  int count_ = 0;
  int runs_ = 0;
  int longest_run_ = 0;
  std::array<int, kStripWidth> indices_{};
  std::array<int, kStripWidth + 1> run_starts_{};
};

}  // namespace lcdfx::cpu
