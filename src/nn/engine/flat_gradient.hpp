#pragma once

#include <algorithm>
#include <array>

#include "nn/engine/engine.hpp"

namespace simdnn::engine {

/// Σw² over a piece. Biases are exempt from the L2 penalty.
template <class T>
double squared_weights(const kernels::Table<T>& kernels, const Parameters<T>& parameters,
                       const Piece& piece) {
  const T* weights = &parameters.values()[piece.offset()];
  return piece.is_bias() ? 0 : kernels.inner_product(piece.size(), weights, weights);
}

/// A batch's whole gradient in one array, for those who need all of it before they act.
template <class T>
class FlatGradient final : GradientSink<T> {
public:
  FlatGradient(const kernels::Table<T>& kernels, const Parameters<T>& parameters, Engine<T>& engine,
               AllReduce all_reduce)
      : kernels_(kernels), parameters_(parameters), engine_(engine),
        all_reduce_(std::move(all_reduce)), values_(parameters.size() + 4) {}

  const T* data() const { return values_.data(); }

  /// Leaves the gradient of the returned loss sum, over all processes.
  Totals sum(const Batch& batch) {
    Totals totals = engine_.run(batch, this);
    if (all_reduce_) {
      T* tail = &values_[parameters_.size()];
      std::ranges::transform(std::array{totals.loss, totals.weight, totals.hits, totals.rows}, tail,
                             [](double total) { return static_cast<T>(total); });
      all_reduce_(std::span<T>(values_));
      totals = {tail[0], tail[1], tail[2], tail[3]};
    }
    return totals;
  }

  /// Leaves the gradient of the mean loss plus the L2 penalty, and returns that as a total of
  /// weight 1.
  Totals objective(const Batch& batch, double l2) {
    const Totals totals = sum(batch);
    double loss = totals.loss * totals.to_mean();
    for (const Piece& piece : parameters_.pieces()) {
      T* gradient = &values_[piece.offset()];
      loss += l2 > 0 ? l2 * squared_weights(kernels_, parameters_, piece) : 0;
      kernels_.combine(piece.size(), static_cast<T>(piece.is_bias() ? 0 : 2 * l2),
                       &parameters_.values()[piece.offset()], static_cast<T>(totals.to_mean()),
                       gradient, gradient);
    }
    return {loss, 1, totals.hits, totals.rows};
  }

private:
  void take(Index index, const T* sums, const Totals& /*totals*/) override {
    const Piece& piece = parameters_.pieces()[index];
    std::copy_n(sums, piece.size(), &values_[piece.offset()]);
  }

  const kernels::Table<T>& kernels_;
  const Parameters<T>& parameters_;
  Engine<T>& engine_;
  AllReduce all_reduce_;
  /// The totals ride at the end, so that one all-reduce carries everything.
  AlignedVector<T> values_;
};

} // namespace simdnn::engine
