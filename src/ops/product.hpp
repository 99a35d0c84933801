#pragma once

// The unchecked dense product, which the public GEMM and the trainer share.

#include <array>

#include "ops/shapes.hpp"
#include "runtime/machine.hpp"
#include "simdnn/gemm.hpp"

namespace simdnn::ops {

template <class T>
struct Product {
  MatrixView<const T> a;
  MatrixView<const T> b;
  MatrixView<T> c;
  GemmOptions<T> options = {};
  /// If not 0, b is already packed: it views the first panel, and the others follow this far apart.
  Index b_panel_stride = 0;
  /// With `options.bf16`: a already holds bfloat16 pairs, and so has half as many columns.
  bool a_is_paired = false;
  /// a is one tile of a long stream: it is not in cache, however small, and the next one follows
  /// it.
  bool a_is_streamed = false;

  /// The same product for a part of c. In a packed b, `cols` must start on a panel.
  Product part(Range rows, Range cols, Index panel) const {
    Product part = *this;
    part.a = a.row_range(rows.first, rows.count);
    part.b = b.col_range(b_panel_stride == 0 ? cols.first : 0, cols.count);
    part.b.data += b_panel_stride == 0 ? 0 : cols.first / panel * b_panel_stride;
    part.c = window(c, rows, cols);
    if (!options.bias.empty()) {
      part.options.bias = options.bias.subspan(cols.first, cols.count);
    }
    if (options.derivative != Activation::identity) {
      part.options.saved = window(options.saved, rows, cols);
    }
    return part;
  }
};

template <class T>
kernels::Epilogue<T> epilogue_of(const GemmOptions<T>& options) {
  return {
      options.alpha,      options.beta,       options.bias.empty() ? nullptr : options.bias.data(),
      options.activation, options.derivative, in(options.saved)};
}

/// The product as a single block, for a b whose rows are contiguous.
template <class T>
[[gnu::always_inline]] inline kernels::Block<T> whole_block(const kernels::Table<T>& kernels,
                                                            const Product<T>& product) {
  return {product.c.rows,
          product.c.cols,
          product.b.rows,
          strided(product.a),
          in(product.b),
          product.b_panel_stride != 0 ? product.b_panel_stride : kernels.panel,
          out(product.c),
          epilogue_of(product.options),
          {}};
}

/// Whether kernels can write c, and read what goes with it, where they lie.
template <class T>
bool writes_in_place(const Product<T>& product) {
  return has_contiguous_rows(product.c) && (product.options.derivative == Activation::identity ||
                                            has_contiguous_rows(product.options.saved));
}

/// Products too small to block or to share out, beside which planning would be a cost.
template <class T>
[[gnu::always_inline]] inline bool is_tiny(const Product<T>& product) {
  const auto [m, n, k] = std::array{product.c.rows, product.c.cols, product.b.rows};
  const bool fits_l1 = m <= 256 && k <= 256 && n <= 128 && k * n <= 8192 && m * n * k <= 400'000;
  const bool one_pass = m == 1 && k <= 1024 && n <= 64 && product.b.row_stride <= 64;
  return m > 0 && n > 0 && k > 0 && (fits_l1 || one_pass) && (k <= 32 || n >= 8) &&
         product.b.col_stride == 1 && writes_in_place(product) && product.options.alpha != 0 &&
         !product.options.bf16;
}

template <class T>
void multiply_planned(runtime::Machine& machine, const Product<T>& product, int threads);

/// On as many threads as pay, up to `threads`. The result does not depend on their number.
template <class T>
[[gnu::always_inline]] inline void multiply(runtime::Machine& machine, const Product<T>& product,
                                            int threads = 1) {
  if (is_tiny(product)) {
    const kernels::Table<T>& kernels = machine.kernels<T>();
    (product.c.rows == 1 ? kernels.row_product : kernels.product)(whole_block(kernels, product));
  } else {
    // A copy, so that on the path above the product need never exist in memory.
    multiply_planned(machine, Product<T>(product), threads);
  }
}

/// c = beta·c + bias, or with the activations too, as an empty product would leave it.
template <class T>
void apply_epilogue(const kernels::Table<T>& kernels, MatrixView<T> c, GemmOptions<T> options) {
  options.alpha = 1;
  kernels.product(
      {c.rows, c.cols, 0, {c.data, 0, 0}, {c.data, 0}, 0, out(c), epilogue_of(options), {}});
}

/// The end of the epilogue alone.
template <class T>
void apply_activations(const kernels::Table<T>& kernels, MatrixView<T> c,
                       const GemmOptions<T>& options) {
  if (options.activation != Activation::identity) {
    kernels.activate(options.activation, c.rows, c.cols, in(c), nullptr, out(c));
  }
  if (options.derivative != Activation::identity) {
    kernels.differentiate(options.derivative, c.rows, c.cols, in(c), in(options.saved), out(c));
  }
}

/// sums = beta·sums + the sum of x's rows, as the product of a row of ones and x.
template <class T>
void sum_rows(runtime::Machine& machine, Input<T> x, T* sums, T beta = 0, int threads = 1) {
  static constexpr T one = 1;
  multiply<T>(machine, {{&one, 1, x.rows, 0, 0}, x, {sums, 1, x.cols}, {.beta = beta}}, threads);
}

/// Copies b into panels of `width` columns, each `panel_stride` after the last.
template <class T>
void pack_panels(const kernels::Table<T>& kernels, Input<T> b, Index width, Index panel_stride,
                 T* packed) {
  // A few rows at a time across all panels, so that a row-major b is read along its rows.
  const Index depth = b.col_stride == 1 && b.cols > width ? 16 : b.rows;
  for (Index row = 0; row < b.rows; row += depth) {
    T* panel = packed + row * width;
    for (Index col = 0; col < b.cols; col += width, panel += panel_stride) {
      kernels.copy(std::min(depth, b.rows - row), std::min(width, b.cols - col),
                   {&b(row, col), b.row_stride, b.col_stride}, {panel, width});
    }
  }
}

} // namespace simdnn::ops
