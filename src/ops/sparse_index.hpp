#pragma once

// The index of non-zeros that the zero-skipping kernels read, and the products on it.

#include "ops/shapes.hpp"

namespace simdnn::ops {

/// Columns are indexed in bands, so that the rows of b that one band can pick out stay in L1:
/// 160 rows of a sparse panel are 40 KiB.
constexpr Index band_width(Index cols) {
  return even_part(cols, 160);
}
constexpr Index band_count(Index cols) {
  return ceil_div(cols, band_width(cols));
}

/// A view of an index: one run for each band and row, band after band.
template <class T>
struct SparseView {
  const kernels::Run<T>* runs = nullptr;
  Index rows = 0;
  Index cols = 0;
};

constexpr Index runs_needed(Index rows, Index cols) {
  return rows * band_count(cols);
}

/// Enough for any matrix of this shape with this many non-zeros.
constexpr Index quads_needed(Index rows, Index cols, Index nonzeros) {
  return (nonzeros + 3 * std::min(nonzeros, runs_needed(rows, cols))) / 4;
}

/// Indexes a matrix whose rows are contiguous.
template <class T>
SparseView<T> build_index(const kernels::Table<T>& kernels, Input<T> matrix, kernels::Run<T>* runs,
                          kernels::Quad<T>* quads) {
  const Index width = band_width(matrix.cols);
  kernels::Run<T>* run = runs;
  for (Index col = 0; col < matrix.cols; col += width) {
    for (Index row = 0; row < matrix.rows; ++row) {
      const kernels::Quad<T>* begin = quads;
      quads = kernels.index_nonzeros(std::min(width, matrix.cols - col), &matrix(row, col), quads);
      *run++ = {begin, quads};
    }
  }
  return {runs, matrix.rows, matrix.cols};
}

/// Memory for runs, with the spare ones that the kernels look ahead to.
template <class T>
AlignedVector<kernels::Run<T>> allocate_runs(Index count) {
  return AlignedVector<kernels::Run<T>>(count + kernels::run_lookahead);
}

/// c += alpha·s(rows, :)·b, where b and c have contiguous rows.
template <class T>
void add_sparse_product(const kernels::Table<T>& kernels, SparseView<T> s, Range rows, Input<T> b,
                        MatrixView<T> c, T alpha = 1) {
  const Index width = band_width(s.cols);
  for (Index band = 0; band * width < s.cols; ++band) {
    kernels.sparse_product({rows.count,
                            c.cols,
                            s.runs + band * s.rows + rows.first,
                            {&b(band * width, 0), b.row_stride},
                            out(c),
                            alpha});
  }
}

/// c += s(:, band)ᵀ·b, where b and c have contiguous rows.
template <class T>
void add_sparse_transposed_product(const kernels::Table<T>& kernels, SparseView<T> s, Index band,
                                   Input<T> b, MatrixView<T> c) {
  kernels.sparse_transposed_product({s.rows, c.cols, s.runs + band * s.rows, in(b), out(c), 1});
}

} // namespace simdnn::ops
