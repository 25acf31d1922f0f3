#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

// Marks the small pure functions that nvcc compiles into kernels and the host compiler into row loops.
#ifdef __CUDACC__
#define LCDFX_PORTABLE __host__ __device__ __forceinline__
#define LCDFX_UNROLL _Pragma("unroll")
#else
#define LCDFX_PORTABLE inline
#define LCDFX_UNROLL _Pragma("GCC unroll 16")
#endif

namespace lcdfx::effect {

/// Red, green and blue, or the three code values that store them.
struct Rgb {
  float r, g, b;
};

LCDFX_PORTABLE Rgb splat(float v) { return {v, v, v}; }
LCDFX_PORTABLE Rgb operator+(Rgb a, Rgb b) { return {a.r + b.r, a.g + b.g, a.b + b.b}; }
LCDFX_PORTABLE Rgb operator-(Rgb a, Rgb b) { return {a.r - b.r, a.g - b.g, a.b - b.b}; }
LCDFX_PORTABLE Rgb operator*(Rgb a, Rgb b) { return {a.r * b.r, a.g * b.g, a.b * b.b}; }
LCDFX_PORTABLE Rgb operator*(Rgb a, float s) { return {a.r * s, a.g * s, a.b * s}; }
LCDFX_PORTABLE float dot(Rgb a, Rgb b) { return a.r * b.r + a.g * b.g + a.b * b.b; }

template <class Function>
LCDFX_PORTABLE Rgb per_channel(Rgb c, Function f) {
  return {f(c.r), f(c.g), f(c.b)};
}

template <class Number>
LCDFX_PORTABLE float to_float(Number n) {
  return static_cast<float>(n);
}

LCDFX_PORTABLE int lesser(int a, int b) { return a < b ? a : b; }
LCDFX_PORTABLE int greater(int a, int b) { return a > b ? a : b; }

// Each processor gets the spelling that it has an instruction for. The host's libm calls would also keep
// the row loops from vectorising.
#ifdef __CUDA_ARCH__

LCDFX_PORTABLE float lesser(float a, float b) { return fminf(a, b); }
LCDFX_PORTABLE float greater(float a, float b) { return fmaxf(a, b); }
LCDFX_PORTABLE float saturate(float v) { return __saturatef(v); }
LCDFX_PORTABLE float binary_log(float v) { return __log2f(v); }
LCDFX_PORTABLE float binary_exp(float v) { return exp2f(v); }
LCDFX_PORTABLE unsigned round_to_code(float v) { return __float_as_uint(v + 0x1p23F) & 0xffffU; }

#else

LCDFX_PORTABLE float lesser(float a, float b) { return a < b ? a : b; }
LCDFX_PORTABLE float greater(float a, float b) { return a > b ? a : b; }
LCDFX_PORTABLE float saturate(float v) { return lesser(greater(v, 0.0F), 1.0F); }
LCDFX_PORTABLE unsigned round_to_code(float v) { return static_cast<unsigned>(static_cast<int>(v + 0.5F)); }

/// For normal v > 0, within 1e-7: the series of atanh, on a mantissa between sqrt(1/2) and sqrt(2).
LCDFX_PORTABLE float binary_log(float v) {
  std::int32_t bits = 0;
  std::memcpy(&bits, &v, sizeof bits);
  const std::int32_t exponent = (bits - 0x3f3504f3) >> 23;
  bits -= exponent * (1 << 23);
  std::memcpy(&v, &bits, sizeof v);
  const float s = (v - 1) / (v + 1);
  const float s2 = s * s;
  return to_float(exponent) + s * (2.8853901F + s2 * (0.9617967F + s2 * (0.5770780F + s2 * 0.4121986F)));
}

/// For v < 127, within a relative 3e-7: Taylor's series around the nearest whole number.
LCDFX_PORTABLE float binary_exp(float v) {
  v = greater(v, -100.0F);
  const auto biased = static_cast<std::int32_t>(v + 127.5F);
  const float f = v - to_float(biased - 127);
  const std::int32_t bits = biased << 23;
  float whole = 0;
  std::memcpy(&whole, &bits, sizeof whole);
  const float tail = 0.05550411F + f * (0.00961813F + f * (0.00133336F + f * 0.00015404F));
  return whole * (1 + f * (0.69314718F + f * (0.24022651F + f * tail)));
}

#endif

template <class Number>
LCDFX_PORTABLE Number clamp(Number v, Number low, Number high) {
  return lesser(greater(v, low), high);
}

LCDFX_PORTABLE Rgb clamp(Rgb c, float high) {
  return per_channel(c, [high](float v) { return clamp(v, 0.0F, high); });
}

/// By its bits, because the CPU's loops are compiled on the promise that no arithmetic meets a NaN.
LCDFX_PORTABLE bool is_positive_and_finite(float v) {
  std::uint32_t bits = 0;
  memcpy(&bits, &v, sizeof bits);
  return bits - 1 < 0x7f7fffffU;
}

LCDFX_PORTABLE float brightest(Rgb c) { return greater(greater(c.r, c.g), c.b); }

/// A base of 0 or less counts as a tiny positive one.
LCDFX_PORTABLE float power(float base, float exponent) {
  return binary_exp(binary_log(greater(base, 1e-37F)) * exponent);
}

template <class Value>
LCDFX_PORTABLE Value mix(Value a, Value b, float t) {
  return a + (b - a) * t;
}

LCDFX_PORTABLE float smoothstep(float t) { return t * t * (3 - 2 * t); }

/// The two samples around a position on one axis, and the second one's share.
struct Taps {
  int first, second;
  float weight;
};

/// Sample i has its centre at position i + 0.5. Positions outside the centres take the edge's sample.
LCDFX_PORTABLE Taps taps_at(float position, int count) {
  const float index = clamp(position - 0.5F, 0.0F, to_float(count - 1));
  const int first = static_cast<int>(index);
  return {first, lesser(first + 1, count - 1), index - to_float(first)};
}

}  // namespace lcdfx::effect
