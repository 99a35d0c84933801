#pragma once

// The index of non-zeros that the zero-skipping kernels read, and the products on it.

#include <array>

#include "ops/shapes.hpp"

namespace simdnn::ops {

/// Columns are indexed in bands, so that the rows of b that one band can pick out stay in L1:
/// 160 rows of a sparse panel are 40 KiB.
inline constexpr Index max_band_width = 160;

/// Each band costs a pass over c, but threads that share out the bands need an even number of them.
enum class Bands { fewest = 1, even = 2 };

/// Of several bands, each is an even width, so that no pair of rows of the transpose straddles two.
constexpr Index band_width(Index cols, Bands bands = Bands::fewest) {
  const Index count = round_up(ceil_div(cols, max_band_width), static_cast<Index>(bands));
  return cols <= max_band_width ? std::max<Index>(cols, 1) : round_up(ceil_div(cols, count), 2);
}
constexpr Index band_count(Index cols, Bands bands = Bands::fewest) {
  return ceil_div(cols, band_width(cols, bands));
}

/// Runs hold single rows, or pairs of rows 2i and 2i + 1.
enum class RunHeight { single = 1, paired = 2 };

/// An index of a matrix: one run for each band and row or pair, band after band.
template <class T>
class SparseLayout {
public:
  SparseLayout(const kernels::Table<T>& kernels, RunHeight height, Bands bands = Bands::fewest)
      : kernels_(&kernels), bands_(bands), height_(static_cast<Index>(height)),
        runs_(height == RunHeight::paired ? &kernels.paired_rows : &kernels.single_rows) {}

  /// Whichever height multiplies this sample of a matrix faster. A column of a pair costs a quarter
  /// more than one of a single row.
  static SparseLayout best_for(const kernels::Table<T>& kernels, MatrixView<const T> sample) {
    const SparseLayout single(kernels, RunHeight::single);
    const SparseLayout paired(kernels, RunHeight::paired);
    return 5 * paired.count_quads(sample) < 4 * single.count_quads(sample) ? paired : single;
  }

  RunHeight height() const { return static_cast<RunHeight>(height_); }
  Index runs(Index rows, Index cols) const {
    return ceil_div(rows, height_) * band_count(cols, bands_);
  }
  Index bytes(MatrixView<const T> matrix) const { return count_quads(matrix) * runs_->quad_bytes; }
  /// For any matrix of this shape with this many non-zeros.
  Index most_bytes(Index rows, Index cols, Index nonzeros) const {
    return (nonzeros + 3 * std::min(nonzeros, runs(rows, cols))) / 4 * runs_->quad_bytes;
  }

  /// Returns the end of the memory that it used.
  std::byte* build(MatrixView<const T> matrix, kernels::Run* runs, std::byte* memory) const {
    for_each_run(matrix, [&](MatrixView<const T> values) {
      runs->begin = memory;
      memory = runs_->write_run(values.rows, values.cols, in(values), memory);
      runs++->end = memory;
    });
    return memory;
  }

  /// c += alpha·s(rows, :)·b, where s has `all_rows`, `rows` starts a run, and b and c have
  /// contiguous rows.
  void add_product(const kernels::Run* s, Index all_rows, Range rows, MatrixView<const T> b,
                   MatrixView<T> c, T alpha = 1, bool sequential = true) const {
    const Index width = band_width(b.rows, bands_);
    s += rows.first / height_;
    for (Index first = 0; first < b.rows; first += width, s += ceil_div(all_rows, height_)) {
      runs_->product(
          {rows.count, c.cols, s, {&b(first, 0), b.row_stride}, out(c), alpha, sequential});
    }
  }

private:
  Index count_quads(MatrixView<const T> matrix) const {
    Index quads = 0;
    for_each_run(matrix, [&](MatrixView<const T> values) {
      quads += ceil_div(runs_->count_columns(values.rows, values.cols, in(values)), 4);
    });
    return quads;
  }

  /// Calls visit(values) for each run, in order, with the values in contiguous rows.
  template <class Visit>
  void for_each_run(MatrixView<const T> matrix, const Visit& visit) const {
    constexpr Index strip_rows = 16;
    alignas(64) std::array<T, strip_rows * max_band_width> copied;
    const Index width = band_width(matrix.cols, bands_);
    for (Index band = 0; band * width < matrix.cols; ++band) {
      for (Index strip = 0; strip * strip_rows < matrix.rows; ++strip) {
        MatrixView<const T> values =
            window(matrix, part(matrix.rows, strip_rows, strip), part(matrix.cols, width, band));
        if (!has_contiguous_rows(values)) {
          kernels_->copy(values.rows, values.cols, strided(values),
                         {copied.data(), max_band_width});
          values = {copied.data(), values.rows, values.cols, max_band_width};
        }
        for (Index run = 0; run * height_ < values.rows; ++run) {
          visit(rows_of(values, part(values.rows, height_, run)));
        }
      }
    }
  }

  const kernels::Table<T>* kernels_;
  Bands bands_;
  Index height_;
  const kernels::SparseTable<T>* runs_;
};

template <class T>
Index count_nonzeros(const kernels::Table<T>& kernels, Input<T> row) {
  return kernels.single_rows.count_columns(1, row.cols, in(row));
}

/// Memory for runs, with the spare ones that the kernels look ahead to.
inline AlignedVector<kernels::Run> allocate_runs(Index count) {
  return AlignedVector<kernels::Run>(count + kernels::run_lookahead);
}

} // namespace simdnn::ops
