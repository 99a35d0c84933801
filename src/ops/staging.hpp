#pragma once

#include "ops/blocking.hpp"

namespace simdnn::ops {

/// Calls compute(part, rows) so that each part `writes_in_place`: once if the product does, and
/// otherwise on tiles of c that are copied to scratch memory and back.
template <class T, class Compute>
void with_contiguous_output(const kernels::Table<T>& kernels, const Product<T>& product,
                            const Compute& compute) {
  const auto [m, n] = std::pair{product.c.rows, product.c.cols};
  if (writes_in_place(product)) {
    compute(product, Range{0, m});
    return;
  }
  constexpr Index capacity = staging_bytes / 2 / sizeof(T);
  const Index width = std::min<Index>(n, m <= 16 ? 1024 : 256);
  const Index stride = padded_stride<T>(width);
  const Index height = capacity / stride / 2 * 2; // Even, for pairs of sparse rows.
  T* memory = reinterpret_cast<T*>(runtime::scratch() + packed_b_bytes + packed_a_bytes);
  for (Index col = 0; col < n; col += width) {
    for (Index row = 0; row < m; row += height) {
      const Range rows{row, std::min(height, m - row)};
      Product<T> tile = product.part(rows, {col, std::min(width, n - col)}, kernels.panel);
      const MatrixView<T> destination = tile.c;
      tile.c = {memory, destination.rows, destination.cols, stride};
      if (tile.options.beta != 0) {
        copy(kernels, destination, tile.c);
      }
      if (tile.options.derivative != Activation::identity) {
        const MatrixView<T> saved(memory + capacity, destination.rows, destination.cols, stride);
        copy(kernels, tile.options.saved, saved);
        tile.options.saved = saved;
      }
      compute(tile, rows);
      copy(kernels, tile.c, destination);
    }
  }
}

} // namespace simdnn::ops
