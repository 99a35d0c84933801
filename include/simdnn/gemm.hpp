#pragma once

#include <memory>
#include <span>

#include "simdnn/activation.hpp"
#include "simdnn/context.hpp"
#include "simdnn/matrix.hpp"

// Every product here throws `std::invalid_argument` when shapes do not fit. Its output must not
// overlap any input. Any number of threads may call it at once, on different outputs.

namespace simdnn {

/// c = activation(alpha·a·b + beta·c + bias) ⊙ derivative'(saved)
template <Real T>
struct GemmOptions {
  T alpha = 1;                  ///< 0: a and b are not read.
  T beta = 0;                   ///< 0: c is not read.
  std::span<const T> bias = {}; ///< One value for each column of c, or none.
  Activation activation = Activation::identity;
  Activation derivative = Activation::identity;
  MatrixView<const T> saved = {}; ///< Shaped like c; see `derivative_needs_input`.
  /// Round a and b to bfloat16 and sum in float. Applies to dense float products, on a context
  /// that `has_bf16()`.
  bool bf16 = false;
};

/// a is m×k, b is k×n and c is m×n, with any strides. For a transpose, pass `transposed()`.
template <Real T>
void gemm(const Input<T>& a, const Input<T>& b, const MatrixView<T>& c,
          const GemmOptions<T>& options = {}, const Context& context = default_context());

/// A copy of a right-hand side, laid out once for many products. Immutable; copies share it.
template <Real T>
class PackedMatrix {
public:
  explicit PackedMatrix(MatrixView<const T> b, const Context& context = default_context());
  Index rows() const;
  Index cols() const;

  struct Storage;
  const Storage& storage() const { return *storage_; }

private:
  std::shared_ptr<const Storage> storage_;
};

/// The context must have the instruction set that b was packed for. `bf16` is refused.
template <Real T>
void gemm(const Input<T>& a, const PackedMatrix<T>& b, const MatrixView<T>& c,
          const GemmOptions<T>& options = {}, const Context& context = default_context());

/// An index of the non-zeros of a left-hand side. Immutable; copies share it. For xᵀ·δ, index
/// `x.transposed()` as well.
template <Real T>
class SparseMatrix {
public:
  explicit SparseMatrix(MatrixView<const T> a, const Context& context = default_context());
  Index rows() const;
  Index cols() const;
  /// The share of elements that are not zero.
  double density() const;

  struct Storage;
  const Storage& storage() const { return *storage_; }

private:
  std::shared_ptr<const Storage> storage_;
};

/// The zero-skipping product. b must be finite: a skipped zero does not turn an infinity to NaN.
template <Real T>
void gemm(const SparseMatrix<T>& a, const Input<T>& b, const MatrixView<T>& c,
          const GemmOptions<T>& options = {}, const Context& context = default_context());

} // namespace simdnn
