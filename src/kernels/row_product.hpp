#pragma once

// One row times a matrix. A single row has too few sums to hide the latency of a multiply-add, so
// the two halves of k run side by side, across as many panels as make four vectors. Eight vectors
// have sums enough, and take the halves in turn.

#include "kernels/product.hpp"

namespace simdnn::kernels::SIMDNN_TARGET {

inline constexpr int row_vectors = 4;

template <class T, class Strip>
SIMDNN_INLINE void row_tile(const Block<T>& block, Index col, Strip strip) {
  constexpr int vectors = Strip::vectors;
  const T* b = block.b.data + col / panel<T> * block.b_panel_stride;
  const Index panel_gap = block.b_panel_stride - panel<T>;
  const auto add_term = [&](Vec<T>* sums, Index k) {
    const Vec<T> a_element(block.a.data[k * block.a.col_stride]);
    SIMDNN_UNROLL
    for (int v = 0; v < vectors; ++v) {
      const T* b_row = b + k * block.b.stride + v / panel_vectors * panel_gap;
      sums[v] = multiply_add(a_element, strip.load(b_row, v), sums[v]);
    }
  };

  Vec<T> sums[1][vectors];
  Vec<T> later_sums[vectors];
  SIMDNN_UNROLL
  for (int v = 0; v < vectors; ++v) {
    sums[0][v] = later_sums[v] = zero<T>();
  }
  const Index half = block.k / 2;
  const Index later = block.k - half;
  const Index side_by_side = vectors <= row_vectors ? half : 0;
  for (Index k = 0; k < side_by_side; ++k) {
    add_term(sums[0], k);
    add_term(later_sums, later + k);
  }
  for (Index k = side_by_side; k < later; ++k) {
    add_term(sums[0], k);
  }
  for (Index k = side_by_side; k < half; ++k) {
    add_term(later_sums, later + k);
  }
  SIMDNN_UNROLL
  for (int v = 0; v < vectors; ++v) {
    sums[0][v] += later_sums[v];
  }
  store_tile(sums, strip, block.epilogue, col, block.c);
}

template <class T>
[[gnu::flatten]] void row_product(const Block<T>& block) noexcept {
  constexpr Index width = Index{row_vectors} * lanes<T>;
  Index col = 0;
  for (; col + 2 * width <= block.n; col += 2 * width) {
    row_tile(block, col, Strip<T, 2 * row_vectors, AllLanes>{});
  }
  for (; col < block.n; col += width) {
    // The next layer reads this row at once, and would have to wait for a masked store.
    with_strip<T, row_vectors, false>(smaller(width, block.n - col),
                                      [&](auto strip) { row_tile(block, col, strip); });
  }
  finish_rows(block.epilogue, 0, 1, block.n, block.c);
}

} // namespace simdnn::kernels::SIMDNN_TARGET
