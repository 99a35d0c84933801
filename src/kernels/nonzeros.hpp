#pragma once

// The format of a run, and how it is made from the non-zeros of a matrix. A NaN is one of them.

#include "kernels/simd.hpp"

namespace simdnn::kernels::SIMDNN_TARGET {

/// Four columns of a run. Zeros pad the last quad.
template <class T, int Height>
struct Quad {
  T values[4 * Height]; ///< Column by column.
  std::uint8_t columns[4];
};

/// A bit for each lane in which the first row, or the second if there is one, is not zero.
template <class T, class Lanes>
SIMDNN_INLINE unsigned used_lanes(Index rows, Rows<const T> x, Index col, Lanes inside) {
  const Vec<T> first = inside.load(x.data + col);
  return nonzero_lanes((rows > 1 ? first | inside.load(row_at(x, 1) + col) : first).data);
}

template <class T>
Index count_columns(Index rows, Index cols, Rows<const T> x) noexcept {
  Index found = 0;
  for_each_vector<T>(cols, [&](Index col, auto inside) {
    found += __builtin_popcount(used_lanes(rows, x, col, inside));
  });
  return found;
}

template <class T, int Height>
std::byte* write_run(Index rows, Index cols, Rows<const T> x, std::byte* run) noexcept {
  // 64 columns to a loop, so that few of its exits are mispredicted.
  constexpr Index word = 64;
  std::uint8_t columns[256];
  Index found = 0;
  for (Index first = 0; first < cols; first += word) {
    std::uint64_t mask = 0;
    for_each_vector<T>(smaller(word, cols - first), [&](Index col, auto inside) {
      mask |= std::uint64_t{used_lanes(rows, x, first + col, inside)} << col;
    });
    for (; mask != 0; mask &= mask - 1) {
      columns[found++] = static_cast<std::uint8_t>(first + __builtin_ctzll(mask));
    }
  }
  auto* quad = reinterpret_cast<Quad<T, Height>*>(run);
  for (Index first = 0; first < found; first += 4, ++quad) {
    SIMDNN_UNROLL
    for (int slot = 0; slot < 4; ++slot) {
      const std::uint8_t column = columns[smaller(first + slot, found - 1)];
      quad->columns[slot] = column;
      SIMDNN_UNROLL
      for (int row = 0; row < Height; ++row) {
        quad->values[slot * Height + row] =
            first + slot < found && row < rows ? row_at(x, row)[column] : T{0};
      }
    }
  }
  return reinterpret_cast<std::byte*>(quad);
}

} // namespace simdnn::kernels::SIMDNN_TARGET
