#pragma once

// Checks at the public boundary. Each names the operation, and gives the shapes that disagree.

#include <string>

#include "ops/shapes.hpp"
#include "runtime/require.hpp"
#include "simdnn/gemm.hpp"

namespace simdnn::ops {

struct Shape {
  Index rows, cols;

  bool operator==(const Shape&) const = default;
  explicit operator std::string() const { return message(rows, "x", cols); }
};

template <class T>
Shape shape(const MatrixView<T>& view) {
  return {view.rows, view.cols};
}

inline void require_length(const char* operation, const char* what, std::size_t length,
                           Shape matrix, Index expected) {
  require(static_cast<Index>(length) == expected, operation, ": ", what, " has ", length,
          " values, but a ", matrix, " matrix needs ", expected);
}

/// For element-wise and row-wise operations: one shape, and contiguous rows.
template <class First, class... Others>
void require_alike(const char* operation, const First& first, const Others&... others) {
  require(first.rows >= 0 && first.cols >= 0, operation, ": a matrix cannot be ", shape(first));
  (require(shape(others) == shape(first), operation, ": the shapes ", shape(first), " and ",
           shape(others), " differ"),
   ...);
  require(has_contiguous_rows(first) && (has_contiguous_rows(others) && ...), operation,
          ": rows must be contiguous (col_stride 1)");
}

template <class T>
[[gnu::always_inline]] inline void require_product(Shape a, Shape b, Shape c,
                                                   const GemmOptions<T>& options) {
  require(a.cols == b.rows && (a.rows | a.cols | b.cols) >= 0, "gemm: cannot multiply ", a, " by ",
          b);
  require(c == Shape{a.rows, b.cols}, "gemm: ", a, " times ", b, " is ", Shape{a.rows, b.cols},
          ", but c is ", c);
  if (!options.bias.empty()) {
    require_length("gemm", "the bias", options.bias.size(), c, c.cols);
  }
  if (options.derivative != Activation::identity) {
    require(shape(options.saved) == c, "gemm: c is ", c, ", but the saved matrix is ",
            shape(options.saved));
  }
}

} // namespace simdnn::ops
