#pragma once

#include <xsimd/xsimd.hpp>

#include "kernels/isa/lane_by_lane.hpp"

namespace simdnn::kernels::neon {

using Arch = xsimd::neon64;
inline constexpr int register_count = 32;
inline constexpr bool masks_are_free = false;

inline float32x4_t native_fma(float32x4_t a, float32x4_t b, float32x4_t c) {
  return vfmaq_f32(c, a, b);
}
inline float64x2_t native_fma(float64x2_t a, float64x2_t b, float64x2_t c) {
  return vfmaq_f64(c, a, b);
}
inline float32x4_t native_max(float32x4_t limit, float32x4_t x) {
  return vmaxq_f32(limit, x);
}
inline float64x2_t native_max(float64x2_t limit, float64x2_t x) {
  return vmaxq_f64(limit, x);
}
inline float32x4_t native_min(float32x4_t limit, float32x4_t x) {
  return vminq_f32(limit, x);
}
inline float64x2_t native_min(float64x2_t limit, float64x2_t x) {
  return vminq_f64(limit, x);
}
inline float32x4_t native_sqrt(float32x4_t x) {
  return vsqrtq_f32(x);
}
inline float64x2_t native_sqrt(float64x2_t x) {
  return vsqrtq_f64(x);
}
inline unsigned nonzero_lanes(float32x4_t x) {
  return vaddvq_u32(vbicq_u32(uint32x4_t{1, 2, 4, 8}, vceqzq_f32(x)));
}
inline unsigned nonzero_lanes(float64x2_t x) {
  return vaddvq_u64(vbicq_u64(uint64x2_t{1, 2}, vceqzq_f64(x)));
}

} // namespace simdnn::kernels::neon
