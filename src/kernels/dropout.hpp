#pragma once

// The mask is a hash of the position, so it is never stored, and any thread can make any part.

#include "kernels/simd.hpp"

namespace simdnn::kernels::SIMDNN_TARGET {

/// The finaliser of MurmurHash3.
SIMDNN_INLINE std::uint32_t scramble(std::uint32_t x) {
  x = (x ^ (x >> 16)) * 0x85ebca6bU;
  x = (x ^ (x >> 13)) * 0xc2b2ae35U;
  return x ^ (x >> 16);
}

template <class T>
void dropout(double rate, std::uint64_t key, const Index* numbers, Index rows, Index cols,
             Rows<const T> x, Rows<T> y) noexcept {
  const auto threshold = static_cast<std::uint32_t>(rate * 0x1p32);
  const auto boost = static_cast<T>(1 / (1 - rate));
  for (Index row = 0; row < rows; ++row) {
    // Each row walks the hash's inputs from its own start, with its own odd step.
    const std::uint64_t row_key =
        key + static_cast<std::uint64_t>(numbers != nullptr ? numbers[row] : row);
    std::uint32_t position = scramble(static_cast<std::uint32_t>(row_key));
    const std::uint32_t step = scramble(position ^ static_cast<std::uint32_t>(row_key >> 32)) | 1U;
    const T* in = row_at(x, row);
    T* out = row_at(y, row);
    // The compiler vectorises this loop, which mixes lane widths when T is double.
    for (Index col = 0; col < cols; ++col, position += step) {
      out[col] = in[col] * (scramble(position) < threshold ? T{0} : boost);
    }
  }
}

} // namespace simdnn::kernels::SIMDNN_TARGET
