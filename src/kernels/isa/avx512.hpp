#pragma once

#include <xsimd/xsimd.hpp>

#define SIMDNN_HAS_LDEXP
#define SIMDNN_HAS_BF16

namespace simdnn::kernels::avx512 {

using Arch = xsimd::avx512bw;
inline constexpr int register_count = 32;
inline constexpr bool masks_are_free = true;

inline __m512 native_fma(__m512 a, __m512 b, __m512 c) {
  return _mm512_fmadd_ps(a, b, c);
}
inline __m512d native_fma(__m512d a, __m512d b, __m512d c) {
  return _mm512_fmadd_pd(a, b, c);
}

inline __m512 native_max(__m512 limit, __m512 x) {
  return _mm512_max_ps(limit, x);
}
inline __m512d native_max(__m512d limit, __m512d x) {
  return _mm512_max_pd(limit, x);
}
inline __m512 native_min(__m512 limit, __m512 x) {
  return _mm512_min_ps(limit, x);
}
inline __m512d native_min(__m512d limit, __m512d x) {
  return _mm512_min_pd(limit, x);
}
inline __m512 native_sqrt(__m512 x) {
  return _mm512_sqrt_ps(x);
}
inline __m512d native_sqrt(__m512d x) {
  return _mm512_sqrt_pd(x);
}
inline __m512 native_ldexp(__m512 x, __m512 exponent) {
  return _mm512_scalef_ps(x, exponent);
}
inline __m512d native_ldexp(__m512d x, __m512d exponent) {
  return _mm512_scalef_pd(x, exponent);
}
inline unsigned nonzero_lanes(__m512 x) {
  return _mm512_cmp_ps_mask(x, _mm512_setzero_ps(), _CMP_NEQ_UQ);
}
inline unsigned nonzero_lanes(__m512d x) {
  return _mm512_cmp_pd_mask(x, _mm512_setzero_pd(), _CMP_NEQ_UQ);
}

inline __m512 load_first(const float* from, int count) {
  return _mm512_maskz_loadu_ps((1U << count) - 1, from);
}
inline __m512d load_first(const double* from, int count) {
  return _mm512_maskz_loadu_pd((1U << count) - 1, from);
}
inline void store_first(float* to, int count, __m512 x) {
  _mm512_mask_storeu_ps(to, (1U << count) - 1, x);
}
inline void store_first(double* to, int count, __m512d x) {
  _mm512_mask_storeu_pd(to, (1U << count) - 1, x);
}

/// Spends shuffles, which the sparse kernels have to spare, in place of loads.
inline void broadcast_four(const float* from, xsimd::batch<float, Arch>* each) {
  const __m512 quads = _mm512_broadcast_f32x4(_mm_loadu_ps(from));
  each[0] = _mm512_shuffle_ps(quads, quads, 0x00);
  each[1] = _mm512_shuffle_ps(quads, quads, 0x55);
  each[2] = _mm512_shuffle_ps(quads, quads, 0xaa);
  each[3] = _mm512_shuffle_ps(quads, quads, 0xff);
}

// Assembly, so that the rest of this target needs no compiler flag that most AVX-512 CPUs lack.
inline __m512 bf16_multiply_add(__m512 a, __m512 b, __m512 sum) {
  asm("vdpbf16ps %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
  return sum;
}
/// Rounds two vectors to bfloat16, and lays them end to end.
inline __m512 bf16_round(__m512 low, __m512 high) {
  __m512 rounded;
  asm("vcvtne2ps2bf16 %1, %2, %0" : "=v"(rounded) : "v"(low), "v"(high));
  return rounded;
}

} // namespace simdnn::kernels::avx512
