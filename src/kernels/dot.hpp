#pragma once

// The product as dot products, with vectors along k. It fills every lane however narrow c is, and
// reads a transposed b where it lies, at the price of a reduction for each element.

#include "kernels/epilogue.hpp"
#include "kernels/shuffle.hpp"

namespace simdnn::kernels::SIMDNN_TARGET {

template <class T>
inline constexpr int dot_width = lanes<T> < 4 ? lanes<T> : 4;
inline constexpr int dot_height = register_count / 8;

template <int Height, int Width, class T>
[[gnu::noinline, gnu::flatten]] void dot_tile(const Block<T>& block, Index row, Index col) {
  const Rows<const T> a{block.a.data + row * block.a.row_stride, block.a.row_stride};
  const Rows<const T> b{row_at(block.b, col), block.b.stride};

  Vec<T> partial[Height][dot_width<T>];
  clear(partial);
  for_each_vector<T>(block.k, [&](Index k, auto inside) {
    Vec<T> b_part[Width];
    SIMDNN_UNROLL
    for (int j = 0; j < Width; ++j) {
      b_part[j] = inside.load(row_at(b, j) + k);
    }
    SIMDNN_UNROLL
    for (int i = 0; i < Height; ++i) {
      const Vec<T> a_part = inside.load(row_at(a, i) + k);
      SIMDNN_UNROLL
      for (int j = 0; j < Width; ++j) {
        partial[i][j] = multiply_add(a_part, b_part[j], partial[i][j]);
      }
    }
  });

  Vec<T> sums[Height][1];
  SIMDNN_UNROLL
  for (int i = 0; i < Height; ++i) {
    sums[i][0] = sum_each<dot_width<T>>(partial[i]);
  }
  store_tile(sums, Strip<T, 1, FirstLanes>{{Width}}, block.epilogue, col,
             Rows<T>{row_at(block.c, row), block.c.stride});
}

template <class T>
[[gnu::flatten]] void dot(const Block<T>& block) noexcept {
  for (Index row = 0; row < block.m; row += dot_height) {
    with_constant<dot_height>(block.m - row, [&]<int Height>(Constant<Height>) {
      for (Index col = 0; col < block.n; col += dot_width<T>) {
        with_constant<dot_width<T>>(block.n - col, [&]<int Width>(Constant<Width>) {
          dot_tile<Height, Width>(block, row, col);
        });
      }
    });
  }
  finish_rows(block.epilogue, 0, block.m, block.n, block.c);
}

} // namespace simdnn::kernels::SIMDNN_TARGET
