#pragma once

// The contract between the kernels and the rest of the library.
//
// Kernels check nothing, allocate nothing and throw nothing. They take any alignment, and any sizes
// but n = 0, and touch no element outside the matrices they are given. This header is compiled for
// every instruction set, so it holds plain data only: an inline function here could leak between
// them.

#include <cstddef>
#include <cstdint>

#include "simdnn/activation.hpp"

namespace simdnn::kernels {

using Index = std::int64_t;

/// A matrix whose rows are contiguous.
template <class T>
struct Rows {
  T* data;
  Index stride;
};

template <class T>
struct Strided {
  const T* data;
  Index row_stride;
  Index col_stride;
};

/// c = activation(alpha·product + beta·c + bias) ⊙ derivative'(saved)
template <class T>
struct Epilogue {
  T alpha;
  T beta;        ///< 0: c is not read.
  const T* bias; ///< May be null.
  Activation activation;
  Activation derivative;
  Rows<const T> saved;
};

/// What to prefetch while a product runs, for operands that are not in cache.
struct Lookahead {
  /// A stream, which advances `bytes_per_row` for each row of c.
  const void* start;
  Index bytes_per_row;
  /// If not 0, the stream runs down a column of lines instead: this much further for each k.
  Index bytes_per_term;
  bool rows_of_a; ///< In place of the stream: the next rows of a, which lie far apart.
  bool tiles_of_c;
};

/// An m×k by k×n product that the caller has sized for the caches.
template <class T>
struct Block {
  Index m, n, k;
  Strided<T> a;
  /// k×n, in panels of `Table::panel` columns that start `b_panel_stride` apart.
  /// For `Table::dot`, the n×k transpose instead.
  Rows<const T> b;
  Index b_panel_stride;
  Rows<T> c;
  Epilogue<T> epilogue;
  Lookahead lookahead;
};

/// The non-zeros of one row, or of a pair of rows, within one band of at most 256 columns.
struct Run {
  const std::byte* begin;
  const std::byte* end;
};

/// The sparse kernels prefetch for a later run, so this many more must be readable past the last.
inline constexpr Index run_lookahead = 8;

/// The width that the sparse kernels hold in registers, where there are enough of them.
inline constexpr Index sparse_panel_bytes = 256;

/// One band of a sparse matrix s, whose m rows are in `runs`, and two dense matrices n wide.
template <class T>
struct SparseBlock {
  Index m, n;
  const Run* runs;
  Rows<const T> b;
  Rows<T> c;
  T alpha;
  /// Whether the runs follow one another in memory, so that prefetching can simply run ahead.
  bool sequential;
};

/// The kernels for runs of one height. A pair of rows lists every column that either uses. That
/// wastes multiply-adds on zeros, but halves the loads, so it is faster where the rows are alike.
template <class T>
struct SparseTable {
  /// A run takes this much for every four columns, or part of four.
  Index quad_bytes;
  /// The columns in which one of the first `rows` rows is not zero. `rows` is at most the height.
  Index (*count_columns)(Index rows, Index cols, Rows<const T> x) noexcept;
  /// Writes the run of those rows, and returns its end.
  std::byte* (*write_run)(Index rows, Index cols, Rows<const T> x, std::byte* run) noexcept;
  /// c += alpha·s·b
  void (*product)(const SparseBlock<T>&) noexcept;
};

/// Rows of logits or predictions, and what they should have been.
template <class T>
struct LossBlock {
  Index rows, cols;
  Rows<const T> outputs;
  const std::int32_t* labels; ///< Either these,
  Rows<const T> targets;      ///< or these.
  const T* weights;           ///< Null: all 1.
  T gradient_scale;
  Rows<T> gradient; ///< Of the weighted sum, times `gradient_scale`. May be null, or `outputs`.
};

struct LossSum {
  double loss;
  Index hits;
};

/// What both optimizers do first: g = gradient_scale·g + twice_l2·w, and w = keep·w.
template <class T>
struct Update {
  Index count;
  T* weights;
  const T* gradient;
  T gradient_scale, twice_l2, keep;
};

template <class T>
struct AdamMoments {
  T* first;
  T* second;
  T one_minus_beta1, one_minus_beta2;
  /// With the bias corrections folded in: w −= rate·first / (√second + epsilon).
  T rate, epsilon;
};

/// out(i, j) = (raw(rows[i], j) − offset[j])·factor[j], in double.
template <class Raw, class T>
struct Gather {
  Index count, cols;
  Strided<Raw> raw;
  const Index* rows;    ///< Null: the first `count`.
  const double* offset; ///< Null, with `factor`: unscaled.
  const double* factor;
  Rows<T> out;
};

/// Products of bfloat16 values, two to a float-sized slot, paired along k.
struct Bf16Table {
  /// k counts pairs.
  void (*product)(const Block<float>&) noexcept;
  /// Slot (i, j) takes in(i, 2j) and in(i, 2j + 1). `out` may be `in`.
  void (*pair_columns)(Index rows, Index cols, Rows<const float> in, Rows<float> out) noexcept;
  /// Slot (i, j) takes in(2i, j) and in(2i + 1, j). `out` may be `in`.
  void (*pair_rows)(Index rows, Index cols, Rows<const float> in, Rows<float> out) noexcept;
};

template <class T>
struct Table {
  using In = Rows<const T>;
  using Out = Rows<T>;

  Index lanes; ///< Elements in a vector.
  Index panel; ///< NR: the columns of a full register tile.

  /// Each element is one running sum over k, whatever m and n are.
  void (*product)(const Block<T>&) noexcept;
  /// m = 1. Sums the first k − k/2 terms and the rest apart, as `product` would, then adds them.
  void (*row_product)(const Block<T>&) noexcept;
  /// For a and bᵀ both contiguous along k.
  void (*dot)(const Block<T>&) noexcept;

  SparseTable<T> single_rows;
  SparseTable<T> paired_rows;
  /// c += sᵀ·b, for runs of single rows.
  void (*sparse_transposed_product)(const SparseBlock<T>&) noexcept;

  void (*copy)(Index rows, Index cols, Strided<T> in, Out out) noexcept;
  void (*gather_bytes)(const Gather<std::uint8_t, T>&) noexcept;
  void (*gather_floats)(const Gather<float, T>&) noexcept;
  void (*gather_doubles)(const Gather<double, T>&) noexcept;

  /// y = activation(x + bias); `bias` may be null.
  void (*activate)(Activation, Index rows, Index cols, In x, const T* bias, Out y) noexcept;
  /// dx = dy ⊙ activation'(saved)
  void (*differentiate)(Activation, Index rows, Index cols, In dy, In saved, Out dx) noexcept;
  /// Row i's mask depends on `key + numbers[i]` alone, or on `key + i` if `numbers` is null.
  void (*dropout)(double rate, std::uint64_t key, const Index* numbers, Index rows, Index cols,
                  In x, Out y) noexcept;
  void (*exp)(Index rows, Index cols, In x, Out y) noexcept;

  /// A row gives the same bits alone as among others.
  void (*softmax)(Index rows, Index cols, In x, Out y) noexcept;
  void (*log_softmax)(Index rows, Index cols, In x, Out y) noexcept;
  LossSum (*cross_entropy)(const LossBlock<T>&) noexcept;
  LossSum (*soft_cross_entropy)(const LossBlock<T>&) noexcept;
  LossSum (*squared_error)(const LossBlock<T>&) noexcept;

  /// `velocity` may be null.
  void (*sgd)(const Update<T>&, T rate, T momentum, T* velocity) noexcept;
  void (*adam)(const Update<T>&, const AdamMoments<T>&) noexcept;
  double (*inner_product)(Index count, const T* x, const T* y) noexcept;
  /// out = a·x + b·y; `out` may be either.
  void (*combine)(Index count, T a, const T* x, T b, const T* y, T* out) noexcept;

  /// Runs independent multiply-adds in registers, and returns how many operations that was.
  double (*saturate)(Index rounds) noexcept;
};

struct Tables {
  Table<float> f32;
  Table<double> f64;
  Bf16Table bf16; ///< All null where the instruction set has no such product.
};

extern const Tables sse2_tables;
extern const Tables avx2_tables;
extern const Tables avx512_tables;
extern const Tables neon_tables;

} // namespace simdnn::kernels
