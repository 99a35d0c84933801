#pragma once

// Each loss with its gradient, in one pass. Cross-entropy comes from the logits, never from the
// log of a probability, which can round to 0.

#include "kernels/softmax.hpp"

namespace simdnn::kernels::SIMDNN_TARGET {

/// weight·loss, where no weight means no loss even if the loss is infinite.
template <class T>
SIMDNN_INLINE Vec<T> weighted(Vec<T> weight, Vec<T> loss) {
  return xsimd::select(weight == zero<T>(), zero<T>(), weight * loss);
}

template <class T>
SIMDNN_INLINE T weight_of(const LossBlock<T>& block, Index row) {
  return block.weights != nullptr ? block.weights[row] : T{1};
}

template <class T>
LossSum cross_entropy(const LossBlock<T>& block) noexcept {
  LossSum total{0, 0};
  for_each_vector<T>(block.rows, [&](Index first, auto inside) {
    const int rows = count_of<T>(inside);
    const std::int32_t* labels = block.labels + first;
    T label_logits[lanes<T>] = {};
    for (int i = 0; i < rows; ++i) {
      label_logits[i] = row_at(block.outputs, first + i)[labels[i]];
    }
    const Vec<T> weights = block.weights != nullptr ? inside.load(block.weights + first)
                                                    : inside.keep(constant<T>(1), T{0});
    const Vec<T> scale = weights * block.gradient_scale;
    const Statistics<T> found =
        normalise(first, rows, block.cols, block.outputs, scale, block.gradient);

    const Vec<T> losses = found.largest - all_lanes.load(label_logits) + logarithm(found.sum);
    total.loss += first_lane(sum_of_lanes(weighted(weights, losses)));
    for (int i = 0; i < rows; ++i) {
      total.hits += found.winner.data[i] == static_cast<T>(labels[i]) ? 1 : 0;
      if (block.gradient.data != nullptr) {
        row_at(block.gradient, first + i)[labels[i]] -= scale.data[i];
      }
    }
  });
  return total;
}

template <class T>
LossSum soft_cross_entropy(const LossBlock<T>& block) noexcept {
  const Index cols = block.cols;
  LossSum total{0, 0};
  for_each_log_softmax(
      block.rows, cols, block.outputs, [&](Index row, const auto& log_probability, T winner) {
        const T* logits = row_at(block.outputs, row);
        const T* targets = row_at(block.targets, row);
        Vec<T> loss = zero<T>();
        Vec<T> mass = zero<T>();
        for_each_vector<T>(cols, [&](Index col, auto inside) {
          const Vec<T> target = inside.load(targets + col);
          loss -= weighted(target, log_probability(inside.load(logits + col)));
          mass += target;
        });
        const Vec<T> weight(weight_of(block, row));
        total.loss += first_lane(weighted(weight, sum_of_lanes(loss)));
        total.hits +=
            first_lane(first_column_of(largest_of(targets, cols), targets, cols)) == winner ? 1 : 0;
        if (block.gradient.data == nullptr) {
          return;
        }
        mass = sum_of_lanes(mass);
        for_each_vector<T>(cols, [&](Index col, auto inside) {
          const Vec<T> probability = exponential(log_probability(inside.load(logits + col)));
          const Vec<T> excess = multiply_add(probability, mass, -inside.load(targets + col));
          inside.store(row_at(block.gradient, row) + col, excess * weight * block.gradient_scale);
        });
      });
  return total;
}

template <class T>
LossSum squared_error(const LossBlock<T>& block) noexcept {
  const T slope = 2 * block.gradient_scale / static_cast<T>(block.cols);
  Vec<T> sum = zero<T>();
  for (Index row = 0; row < block.rows; ++row) {
    const Vec<T> weight(weight_of(block, row));
    for_each_vector<T>(block.cols, [&](Index col, auto inside) {
      const Vec<T> error = inside.load(row_at(block.outputs, row) + col) -
                           inside.load(row_at(block.targets, row) + col);
      sum += weighted(weight, error * error);
      if (block.gradient.data != nullptr) {
        inside.store(row_at(block.gradient, row) + col, weighted(weight, error * slope));
      }
    });
  }
  return {first_lane(sum_of_lanes(sum)) / static_cast<double>(block.cols), 0};
}

} // namespace simdnn::kernels::SIMDNN_TARGET
