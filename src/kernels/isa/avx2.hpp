#pragma once

#include <xsimd/xsimd.hpp>

namespace simdnn::kernels::avx2 {

using Arch = xsimd::fma3<xsimd::avx2>;
inline constexpr int register_count = 16;
inline constexpr bool masks_are_free = false;

inline __m256 native_fma(__m256 a, __m256 b, __m256 c) {
  return _mm256_fmadd_ps(a, b, c);
}
inline __m256d native_fma(__m256d a, __m256d b, __m256d c) {
  return _mm256_fmadd_pd(a, b, c);
}
inline __m256 native_max(__m256 limit, __m256 x) {
  return _mm256_max_ps(limit, x);
}
inline __m256d native_max(__m256d limit, __m256d x) {
  return _mm256_max_pd(limit, x);
}
inline __m256 native_min(__m256 limit, __m256 x) {
  return _mm256_min_ps(limit, x);
}
inline __m256d native_min(__m256d limit, __m256d x) {
  return _mm256_min_pd(limit, x);
}
inline __m256 native_sqrt(__m256 x) {
  return _mm256_sqrt_ps(x);
}
inline __m256d native_sqrt(__m256d x) {
  return _mm256_sqrt_pd(x);
}
inline unsigned nonzero_lanes(__m256 x) {
  return _mm256_movemask_ps(_mm256_cmp_ps(x, _mm256_setzero_ps(), _CMP_NEQ_UQ));
}
inline unsigned nonzero_lanes(__m256d x) {
  return _mm256_movemask_pd(_mm256_cmp_pd(x, _mm256_setzero_pd(), _CMP_NEQ_UQ));
}

inline __m256i first_words(int count) {
  return _mm256_cmpgt_epi32(_mm256_set1_epi32(count), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
}
inline __m256 load_first(const float* from, int count) {
  return _mm256_maskload_ps(from, first_words(count));
}
inline __m256d load_first(const double* from, int count) {
  return _mm256_maskload_pd(from, first_words(2 * count));
}

// In pieces, as a masked store takes over ten cycles on AMD's CPUs before Zen 4.
inline void store_first(float* to, int count, __m256 x) {
  __m128 rest = _mm256_castps256_ps128(x);
  if (count > 4) {
    _mm_storeu_ps(to, rest);
    rest = _mm256_extractf128_ps(x, 1);
    to += 4;
    count -= 4;
  }
  if (count == 4) {
    _mm_storeu_ps(to, rest);
  } else if (count == 1) {
    _mm_store_ss(to, rest);
  } else {
    _mm_storeu_si64(to, _mm_castps_si128(rest));
    if (count == 3) {
      _mm_store_ss(to + 2, _mm_movehl_ps(rest, rest));
    }
  }
}
inline void store_first(double* to, int count, __m256d x) {
  __m128d rest = _mm256_castpd256_pd128(x);
  if (count > 2) {
    _mm_storeu_pd(to, rest);
    rest = _mm256_extractf128_pd(x, 1);
    to += 2;
    count -= 2;
  }
  count == 2 ? _mm_storeu_pd(to, rest) : _mm_store_sd(to, rest);
}

} // namespace simdnn::kernels::avx2
