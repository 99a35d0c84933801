#pragma once

// Finding the non-zeros of a matrix. A NaN is one of them.

#include "kernels/simd.hpp"

namespace simdnn::kernels::SIMDNN_TARGET {

template <class T>
Index count_nonzeros(Index count, const T* values) noexcept {
  Index found = 0;
  for_each_vector<T>(count, [&](Index i, auto inside) {
    found += __builtin_popcount(nonzero_lanes(inside.load(values + i).data));
  });
  return found;
}

template <class T>
Quad<T>* index_nonzeros(Index count, const T* values, Quad<T>* run) noexcept {
  // 64 columns to a loop, so that few of its exits are mispredicted.
  constexpr Index word = 64;
  std::uint8_t columns[256 + 4];
  Index found = 0;
  for (Index first = 0; first < count; first += word) {
    std::uint64_t mask = 0;
    for_each_vector<T>(smaller(word, count - first), [&](Index col, auto inside) {
      mask |= std::uint64_t{nonzero_lanes(inside.load(values + first + col).data)} << col;
    });
    for (; mask != 0; mask &= mask - 1) {
      columns[found++] = static_cast<std::uint8_t>(first + __builtin_ctzll(mask));
    }
  }
  for (Index first = 0; first < found; first += 4, ++run) {
    SIMDNN_UNROLL
    for (int slot = 0; slot < 4; ++slot) {
      const std::uint8_t column = columns[smaller(first + slot, found - 1)];
      const T value = values[column];
      run->columns[slot] = column;
      run->values[slot] = first + slot < found ? value : T{0};
    }
  }
  return run;
}

} // namespace simdnn::kernels::SIMDNN_TARGET
