#pragma once

// Partial loads and stores for 16-byte instruction sets, which have no masked ones.

namespace simdnn::kernels::SIMDNN_TARGET {

using FourFloats = float __attribute__((vector_size(16)));
using TwoDoubles = double __attribute__((vector_size(16)));

inline FourFloats load_first(const float* from, int count) {
  return FourFloats{from[0], count > 1 ? from[1] : 0, count > 2 ? from[2] : 0,
                    count > 3 ? from[3] : 0};
}
inline TwoDoubles load_first(const double* from, int count) {
  return TwoDoubles{from[0], count > 1 ? from[1] : 0};
}

template <class T, class Register>
void store_first(T* to, int count, Register x) {
  for (int lane = 0; lane < static_cast<int>(sizeof x / sizeof(T)); ++lane) {
    if (lane < count) {
      to[lane] = x[lane];
    }
  }
}

} // namespace simdnn::kernels::SIMDNN_TARGET
