#pragma once

// The index of non-zeros that the zero-skipping kernels read, and the products on it.

#include "ops/shapes.hpp"

namespace simdnn::ops {

/// Columns are indexed in bands, so that the rows of b that one band can pick out stay in L1:
/// 160 rows of a sparse panel are 40 KiB.
inline constexpr Index max_band_width = 160;

constexpr Index band_width(Index cols) {
  return even_part(cols, max_band_width);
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

/// Calls visit(count, values) for the contiguous values of each run, in the order of the index.
template <class T, class Visit>
void for_each_run(const kernels::Table<T>& kernels, Input<T> matrix, const Visit& visit) {
  constexpr Index height = 16;
  alignas(64) T copied[height * max_band_width]; // NOLINT(modernize-avoid-c-arrays)
  const Index width = band_width(matrix.cols);
  for (Index band = 0; band * width < matrix.cols; ++band) {
    for (Index strip = 0; strip * height < matrix.rows; ++strip) {
      MatrixView<const T> values =
          window(matrix, part(matrix.rows, height, strip), part(matrix.cols, width, band));
      if (!has_contiguous_rows(values)) {
        kernels.copy(values.rows, values.cols, strided(values), {copied, max_band_width});
        values = {copied, values.rows, values.cols, max_band_width};
      }
      for (Index row = 0; row < values.rows; ++row) {
        visit(values.cols, &values(row, 0));
      }
    }
  }
}

/// Returns the end of the quads that it wrote.
template <class T>
kernels::Quad<T>* build_index(const kernels::Table<T>& kernels, Input<T> matrix,
                              kernels::Run<T>* runs, kernels::Quad<T>* quads) {
  for_each_run(kernels, matrix, [&](Index count, const T* values) {
    runs->begin = quads;
    quads = kernels.index_nonzeros(count, values, quads);
    runs++->end = quads;
  });
  return quads;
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
