#pragma once

// What every dense product does with its sums. The cheap part happens in registers. Activations
// but ReLU follow a few rows behind, from L1, so that no tile carries a copy of each of them.

#include "kernels/activation.hpp"

namespace simdnn::kernels::SIMDNN_TARGET {

/// Stores alpha·sums + beta·c + bias, through ReLU if that is the activation, in a tile of c whose
/// first column is `col`.
template <class T, int Height, int Vectors, class Strip>
SIMDNN_INLINE void store_tile(Vec<T> (&sums)[Height][Vectors], Strip strip,
                              const Epilogue<T>& epilogue, Index col, Rows<T> c) {
  const auto for_each_sum = [&](const auto& body) __attribute__((always_inline)) {
    T* row = c.data + col;
    SIMDNN_UNROLL
    for (int i = 0; i < Height; ++i) {
      SIMDNN_UNROLL
      for (int v = 0; v < Vectors; ++v) {
        body(sums[i][v], row, v);
      }
      row = opaque(row + (i + 1 < Height ? c.stride : 0));
    }
  };
  if (const T alpha = epilogue.alpha; alpha != 1) {
    for_each_sum([&](Vec<T>& sum, T*, int) { sum *= alpha; });
  }
  if (const Vec<T> beta(epilogue.beta); epilogue.beta != 0) {
    for_each_sum([&](Vec<T>& sum, T* row, int v) { //
      sum = multiply_add(beta, strip.load(row, v), sum);
    });
  }
  if (const T* bias = epilogue.bias; bias != nullptr) {
    for_each_sum([&](Vec<T>& sum, T*, int v) { sum += strip.load(bias + col, v); });
  }
  if (epilogue.activation == Activation::relu) {
    for_each_sum([&](Vec<T>& sum, T*, int) { sum = Relu<T>::forward(sum); });
  }
  for_each_sum([&](Vec<T>& sum, T* row, int v) { strip.store(row, v, sum); });
}

constexpr bool needs_second_pass(Activation activation) {
  return activation != Activation::identity && activation != Activation::relu;
}
template <class T>
SIMDNN_INLINE bool has_second_pass(const Epilogue<T>& epilogue) {
  return needs_second_pass(epilogue.activation) || epilogue.derivative != Activation::identity;
}

/// Applies the rest of the epilogue to stored rows of c.
template <class T>
SIMDNN_INLINE void finish_rows(const Epilogue<T>& epilogue, Index first, Index rows, Index cols,
                               Rows<T> c) {
  const Rows<T> out{row_at(c, first), c.stride};
  const Rows<const T> in{out.data, out.stride};
  if (needs_second_pass(epilogue.activation)) {
    activate<T>(epilogue.activation, rows, cols, in, nullptr, out);
  }
  if (epilogue.derivative != Activation::identity) {
    differentiate<T>(epilogue.derivative, rows, cols, in,
                     {row_at(epilogue.saved, first), epilogue.saved.stride}, out);
  }
}

} // namespace simdnn::kernels::SIMDNN_TARGET
