#pragma once

// The loop that measures what a core can do, for benchmarks to compare against.

#include "kernels/shuffle.hpp"

namespace simdnn::kernels::SIMDNN_TARGET {

template <class T>
double saturate(Index rounds) noexcept {
  constexpr int chains = register_count * 3 / 4;
  volatile T opaque = 0.5; // Keeps the compiler from working out or dropping the loop.
  const Vec<T> factor(T{opaque});
  Vec<T> sums[chains];
  SIMDNN_UNROLL
  for (int i = 0; i < chains; ++i) {
    sums[i] = Vec<T>(T{opaque});
  }
  for (Index round = 0; round < rounds; ++round) {
    SIMDNN_UNROLL
    for (int i = 0; i < chains; ++i) {
      sums[i] = multiply_add(sums[i], factor, factor);
    }
  }
  SIMDNN_UNROLL
  for (int i = 0; i < chains; ++i) {
    opaque = first_lane(sum_of_lanes(sums[i]));
  }
  return 2.0 * lanes<T> * chains * static_cast<double>(rounds);
}

} // namespace simdnn::kernels::SIMDNN_TARGET
