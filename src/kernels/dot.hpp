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
SIMDNN_INLINE void dot_tile(const Block<T>& block, Index row, Index col) {
  const Rows<const T> a{block.a.data + row * block.a.row_stride, block.a.row_stride};
  const Rows<const T> b{row_at(block.b, col), block.b.stride};

  const std::uintptr_t next_tile = Width * b.stride * Index{sizeof(T)};

  Vec<T> partial[Height][dot_width<T>];
  clear(partial);
  for_each_vector<T>(block.k, [&](Index k, auto inside) {
    Vec<T> b_part[Width];
    SIMDNN_UNROLL
    for (int j = 0; j < Width; ++j) {
      b_part[j] = inside.load(row_at(b, j) + k);
      // The rows are often too short for the hardware to notice. But a single row of a is bound by
      // its loads, and cannot afford to ask for a line twice.
      if constexpr (Width == dot_width<T> && (Height > 1 || sizeof(Vec<T>) == cache_line)) {
        prefetch(address_of(row_at(b, j) + k) + next_tile);
      }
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

/// Covers `rows` × `cols`, which are multiples of the tile's sides.
template <int Height, int Width, class T>
[[gnu::noinline, gnu::flatten]] void dot_tiles(const Block<T>& block, Index first_row, Index rows,
                                               Index first_col, Index cols) {
  for (Index row = first_row; row < first_row + rows; row += Height) {
    for (Index col = first_col; col < first_col + cols; col += Width) {
      dot_tile<Height, Width>(block, row, col);
    }
  }
}

/// Calls body(Constant<size>, first, count) for the full tiles along a side, and for the rest.
template <int Size, class Body>
SIMDNN_INLINE void for_full_and_rest(Index first, Index count, const Body& body) {
  const Index rest = count % Size;
  if (count > rest) {
    body(Constant<Size>{}, first, count - rest);
  }
  if (rest > 0) {
    with_constant<Size - 1>(rest, [&](auto size) { body(size, first + count - rest, rest); });
  }
}

template <class T>
[[gnu::flatten]] void dot(const Block<T>& block) noexcept {
  // Rows of a stay in L1 from the full tiles to the rest.
  const Index group = block.n > dot_width<T> ? 2 * dot_height : block.m;
  for (Index first = 0; first < block.m; first += group) {
    for_full_and_rest<dot_height>(first, smaller(group, block.m - first),
                                  [&]<int Height>(Constant<Height>, Index row, Index rows) {
                                    for_full_and_rest<dot_width<T>>(
                                        0, block.n,
                                        [&]<int Width>(Constant<Width>, Index col, Index cols) {
                                          dot_tiles<Height, Width>(block, row, rows, col, cols);
                                        });
                                  });
  }
  finish_rows(block.epilogue, 0, block.m, block.n, block.c);
}

} // namespace simdnn::kernels::SIMDNN_TARGET
