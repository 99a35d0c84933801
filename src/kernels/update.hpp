#pragma once

// Optimizer steps, and the vector arithmetic of L-BFGS, on flat arrays.

#include "kernels/shuffle.hpp"

namespace simdnn::kernels::SIMDNN_TARGET {

/// w = keep·w + change(i, lanes, gradient)
template <class T, class Change>
SIMDNN_INLINE void apply_update(Update<T> update, Change change) {
  for_each_vector<T>(update.count, [&](Index i, auto inside) {
    const Vec<T> weight = inside.load(update.weights + i);
    const Vec<T> gradient = multiply_add(Vec<T>(update.twice_l2), weight,
                                         inside.load(update.gradient + i) * update.gradient_scale);
    inside.store(update.weights + i,
                 multiply_add(Vec<T>(update.keep), weight, change(i, inside, gradient)));
  });
}

template <class T>
[[gnu::flatten]] void sgd(const Update<T>& update, T rate, T momentum, T* velocity) noexcept {
  apply_update(update, [=](Index i, auto inside, Vec<T> gradient) {
    Vec<T> step = gradient * -rate;
    if (velocity != nullptr) {
      step = multiply_add(Vec<T>(momentum), inside.load(velocity + i), step);
      inside.store(velocity + i, step);
    }
    return step;
  });
}

template <class T>
[[gnu::flatten]] void adam(const Update<T>& update, const AdamMoments<T>& moments) noexcept {
  apply_update(update, [moments](Index i, auto inside, Vec<T> gradient) {
    const auto blend_into = [&](T* average, T share, Vec<T> sample) {
      const Vec<T> old = inside.load(average + i);
      const Vec<T> blended = multiply_add(Vec<T>(share), sample - old, old);
      inside.store(average + i, blended);
      return blended;
    };
    const Vec<T> first = blend_into(moments.first, moments.one_minus_beta1, gradient);
    const Vec<T> second = blend_into(moments.second, moments.one_minus_beta2, gradient * gradient);
    return divide(first * -moments.rate, square_root(second) + moments.epsilon);
  });
}

template <class T>
double inner_product(Index count, const T* x, const T* y) noexcept {
  // Short sums in T, added up in double: accurate at any length, and they overlap in the pipeline.
  constexpr Index chunk = Index{16} * lanes<T>;
  double total = 0;
  for (Index first = 0; first < count; first += chunk) {
    Vec<T> sum = zero<T>();
    for_each_vector<T>(smaller(chunk, count - first), [&](Index i, auto inside) {
      sum = multiply_add(inside.load(x + first + i), inside.load(y + first + i), sum);
    });
    total += first_lane(sum_of_lanes(sum));
  }
  return total;
}

template <class T>
void combine(Index count, T a, const T* x, T b, const T* y, T* out) noexcept {
  for_each_vector<T>(count, [&](Index i, auto inside) {
    inside.store(out + i, multiply_add(Vec<T>(a), inside.load(x + i), inside.load(y + i) * b));
  });
}

} // namespace simdnn::kernels::SIMDNN_TARGET
