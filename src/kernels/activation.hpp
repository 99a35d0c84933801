#pragma once

// Each activation beside its derivative, and the loops that apply them.

#include "kernels/math.hpp"

namespace simdnn::kernels::SIMDNN_TARGET {

template <class T>
struct Identity {
  SIMDNN_INLINE static Vec<T> forward(Vec<T> x) { return x; }
  SIMDNN_INLINE static Vec<T> backward(Vec<T> dy, Vec<T> /*y*/) { return dy; }
};

template <class T>
struct Sigmoid {
  SIMDNN_INLINE static Vec<T> forward(Vec<T> x) { return sigmoid(x); }
  SIMDNN_INLINE static Vec<T> backward(Vec<T> dy, Vec<T> y) { return dy * y * (T{1} - y); }
};

template <class T>
struct Tanh {
  SIMDNN_INLINE static Vec<T> forward(Vec<T> x) { return hyperbolic_tangent(x); }
  SIMDNN_INLINE static Vec<T> backward(Vec<T> dy, Vec<T> y) {
    return dy * multiply_add(-y, y, constant<T>(1));
  }
};

template <class T>
struct Relu {
  SIMDNN_INLINE static Vec<T> forward(Vec<T> x) { return at_least(zero<T>(), x); }
  /// Where y is not positive it is 0 or NaN, and either is the right result.
  SIMDNN_INLINE static Vec<T> backward(Vec<T> dy, Vec<T> y) {
    return xsimd::select(y > zero<T>(), dy, forward(y));
  }
};

/// x·Φ(x), written as ReLU less a tail so that neither side cancels.
template <class T>
struct Gelu {
  SIMDNN_INLINE static Vec<T> forward(Vec<T> x) {
    const NormalTail<T> tail = normal_tail(x);
    return multiply_add(-tail.u, tail.mass_beyond, Relu<T>::forward(x));
  }
  SIMDNN_INLINE static Vec<T> backward(Vec<T> dy, Vec<T> x) {
    const NormalTail<T> tail = normal_tail(x);
    const Vec<T> left_slope = multiply_add(-tail.u, tail.density, tail.mass_beyond);
    return dy * xsimd::select(x > zero<T>(), T{1} - left_slope, left_slope);
  }
};

template <class T, class Body>
SIMDNN_INLINE void with_activation(Activation activation, const Body& body) {
  switch (activation) {
  case Activation::identity:
    return body(Identity<T>{});
  case Activation::sigmoid:
    return body(Sigmoid<T>{});
  case Activation::tanh:
    return body(Tanh<T>{});
  case Activation::relu:
    return body(Relu<T>{});
  case Activation::gelu:
    return body(Gelu<T>{});
  }
}

/// y(row, col) = value(row, col, lanes), a vector at a time.
template <class T, class Value>
SIMDNN_INLINE void fill_rows(Index rows, Index cols, Rows<T> y, Value value) {
  for (Index row = 0; row < rows; ++row) {
    for_each_vector<T>(cols, [&](Index col, auto inside) {
      inside.store(row_at(y, row) + col, value(row, col, inside));
    });
  }
}

template <class T>
[[gnu::noinline, gnu::flatten]] void activate(Activation activation, Index rows, Index cols,
                                              Rows<const T> x, const T* bias, Rows<T> y) noexcept {
  with_activation<T>(activation, [&]<class Function>(Function) {
    fill_rows(rows, cols, y, [=](Index row, Index col, auto inside) {
      const Vec<T> input = inside.load(row_at(x, row) + col);
      return Function::forward(bias != nullptr ? input + inside.load(bias + col) : input);
    });
  });
}

template <class T>
[[gnu::noinline, gnu::flatten]] void differentiate(Activation activation, Index rows, Index cols,
                                                   Rows<const T> dy, Rows<const T> saved,
                                                   Rows<T> dx) noexcept {
  with_activation<T>(activation, [&]<class Function>(Function) {
    fill_rows(rows, cols, dx, [=](Index row, Index col, auto inside) {
      return Function::backward(inside.load(row_at(dy, row) + col),
                                inside.load(row_at(saved, row) + col));
    });
  });
}

template <class T>
[[gnu::flatten]] void exp_rows(Index rows, Index cols, Rows<const T> x, Rows<T> y) noexcept {
  fill_rows(rows, cols, y, [=](Index row, Index col, auto inside) {
    return exponential(inside.load(row_at(x, row) + col));
  });
}

} // namespace simdnn::kernels::SIMDNN_TARGET
