#pragma once

// Arithmetic on sizes, and the bridge from public views to the kernels' plain structs.

#include <algorithm>

#include "kernels/table.hpp"
#include "simdnn/matrix.hpp"

namespace simdnn::ops {

inline constexpr Index kib = 1024;

constexpr Index ceil_div(Index a, Index b) {
  return (a + b - 1) / b;
}
constexpr Index round_up(Index a, Index multiple) {
  return ceil_div(a, multiple) * multiple;
}

/// The size of the fewest equal parts of `total` that are at most about `limit`, so that no sliver
/// is left at the end.
constexpr Index even_part(Index total, Index limit, Index multiple = 1) {
  return total <= limit ? std::max<Index>(total, 1)
                        : round_up(ceil_div(total, ceil_div(total, limit)), multiple);
}

struct Range {
  Index first = 0;
  Index count = 0;

  Index end() const { return first + count; }
};

/// Part number `index` of `total`, cut into parts of `size`.
constexpr Range part(Index total, Index size, Index index) {
  return {index * size, std::min(size, total - index * size)};
}

template <class T>
inline constexpr Index elements_in_line = 64 / sizeof(T);

/// Unused elements after one thread's working memory. Without them, its prefetcher runs on into the
/// next thread's, and takes the lines that that one is writing.
template <class T>
inline constexpr Index gap_between_threads = 8 * kib / sizeof(T);

/// A row stride of whole cache lines. Past four it is an odd number of them, so that a column of
/// rows spreads over all the cache's sets.
template <class T>
constexpr Index padded_stride(Index cols) {
  const Index lines = ceil_div(cols, elements_in_line<T>);
  return (lines <= 4 ? lines : lines | 1) * elements_in_line<T>;
}

template <class T>
bool has_contiguous_rows(const MatrixView<T>& view) {
  return view.col_stride == 1 || view.cols <= 1;
}

template <class T>
MatrixView<T> rows_of(const MatrixView<T>& view, Range rows) {
  return view.row_range(rows.first, rows.count);
}
template <class T>
MatrixView<T> cols_of(const MatrixView<T>& view, Range cols) {
  return view.col_range(cols.first, cols.count);
}
template <class T>
MatrixView<T> window(const MatrixView<T>& view, Range rows, Range cols) {
  return cols_of(rows_of(view, rows), cols);
}

template <class T>
kernels::Rows<const std::remove_const_t<T>> in(const MatrixView<T>& view) {
  return {view.data, view.row_stride};
}
template <class T>
kernels::Rows<T> out(const MatrixView<T>& view) {
  return {view.data, view.row_stride};
}
template <class T>
kernels::Strided<std::remove_const_t<T>> strided(const MatrixView<T>& view) {
  return {view.data, view.row_stride, view.col_stride};
}

/// Copies between any two layouts.
template <class T>
void copy(const kernels::Table<T>& kernels, Input<T> from, MatrixView<T> to) {
  if (has_contiguous_rows(to)) {
    kernels.copy(to.rows, to.cols, strided(from), out(to));
  } else if (to.row_stride == 1) {
    kernels.copy(to.cols, to.rows, strided(from.transposed()), out(to.transposed()));
  } else {
    for (Index row = 0; row < to.rows; ++row) {
      copy(kernels, from.row_range(row, 1).transposed(), to.row_range(row, 1).transposed());
    }
  }
}

} // namespace simdnn::ops
