#include "cpu/loops.hpp"

namespace lcdfx::cpu {
namespace {

inline void shade_band(StripShader& shader, const effect::FramePlan& plan, const effect::CellGrid& cells,
                       int top, int bottom) {
  shader.shade(plan, cells, top, bottom);
}

// `flatten` inlines a loop's whole call tree, which is then compiled for the wrapper's target. Compiling
// the file once for each level instead would let the linker pick AVX code for a shared inline function.

struct Baseline {
  template <auto kLoop, class Result, class... Arguments>
  [[gnu::flatten]] static Result run(Arguments... arguments) {
    return kLoop(arguments...);
  }
};

#ifdef __x86_64__
struct Avx2 {
  template <auto kLoop, class Result, class... Arguments>
  [[gnu::flatten, gnu::target("avx2,fma,bmi2")]] static Result run(Arguments... arguments) {
    return kLoop(arguments...);
  }
};

struct Avx512 {
  template <auto kLoop, class Result, class... Arguments>
  [[gnu::flatten, gnu::target("avx2,fma,bmi2,avx512f,avx512bw,avx512dq,avx512vl")]] static Result run(
      Arguments... arguments) {
    return kLoop(arguments...);
  }
};
#endif

template <class Level>
Loops compiled_for() {
  return {Level::template run<sample_row>, Level::template run<spread_halo>, Level::template run<tone_row>,
          Level::template run<shade_band>};
}

}  // namespace

std::vector<VectorLevel> supported_levels() {
  std::vector<VectorLevel> levels{VectorLevel::kBaseline};
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi2")) {
    return levels;
  }
  levels.push_back(VectorLevel::kAvx2);
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl")) {
    levels.push_back(VectorLevel::kAvx512);
  }
#endif
  return levels;
}

const char* level_name(VectorLevel level) {
  return std::array{"baseline", "AVX2", "AVX-512"}[static_cast<std::size_t>(level)];
}

Loops loops_for([[maybe_unused]] VectorLevel level) {
#ifdef __x86_64__
  if (level == VectorLevel::kAvx512) return compiled_for<Avx512>();
  if (level == VectorLevel::kAvx2) return compiled_for<Avx2>();
#endif
  return compiled_for<Baseline>();
}

}  // namespace lcdfx::cpu
