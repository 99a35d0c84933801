#pragma once

#include <xsimd/xsimd.hpp>

#include "kernels/isa/lane_by_lane.hpp"

namespace simdnn::kernels::sse2 {

using Arch = xsimd::sse2;
inline constexpr int register_count = 16;
inline constexpr bool masks_are_free = false;

/// SSE2 cannot fuse, so this rounds twice.
template <class Register>
Register native_fma(Register a, Register b, Register c) {
  return a * b + c;
}
inline __m128 native_max(__m128 limit, __m128 x) {
  return _mm_max_ps(limit, x);
}
inline __m128d native_max(__m128d limit, __m128d x) {
  return _mm_max_pd(limit, x);
}
inline __m128 native_min(__m128 limit, __m128 x) {
  return _mm_min_ps(limit, x);
}
inline __m128d native_min(__m128d limit, __m128d x) {
  return _mm_min_pd(limit, x);
}
inline __m128 native_sqrt(__m128 x) {
  return _mm_sqrt_ps(x);
}
inline __m128d native_sqrt(__m128d x) {
  return _mm_sqrt_pd(x);
}
inline unsigned nonzero_lanes(__m128 x) {
  return _mm_movemask_ps(_mm_cmpneq_ps(x, _mm_setzero_ps()));
}
inline unsigned nonzero_lanes(__m128d x) {
  return _mm_movemask_pd(_mm_cmpneq_pd(x, _mm_setzero_pd()));
}

} // namespace simdnn::kernels::sse2
