#pragma once

#include <cstdint>
#include <span>

#include "simdnn/context.hpp"
#include "simdnn/matrix.hpp"

// The matrices of one call have one shape and contiguous rows (`col_stride` 1); otherwise the call
// throws `std::invalid_argument`. `gradient` receives the derivative of the mean loss, and may be
// exactly the first argument, or an empty view to skip it. `row_weights` has one value for each
// row, or none; none may be negative. Any number of threads may call these at once, on different
// outputs.

namespace simdnn {

struct Loss {
  double mean = 0; ///< Σ weight·loss / Σ weight over the rows; 0 if they weigh nothing.
  Index hits = 0;  ///< Rows whose first largest logit is the label, unweighted.
};

/// One label in [0, columns) for each row. The error for any other label names its row.
template <Real T>
Loss softmax_cross_entropy(Input<T> logits, std::span<const std::int32_t> labels,
                           MatrixView<T> gradient, InputSpan<T> row_weights = {},
                           const Context& context = default_context());

/// One-hot or soft targets. For `hits`, a row's label is its first largest target.
template <Real T>
Loss softmax_cross_entropy(Input<T> logits, Input<T> targets, MatrixView<T> gradient,
                           InputSpan<T> row_weights = {},
                           const Context& context = default_context());

/// A row's loss is the mean of its squared differences, as in PyTorch's `MSELoss`.
template <Real T>
Loss squared_error(Input<T> predictions, Input<T> targets, MatrixView<T> gradient,
                   InputSpan<T> row_weights = {}, const Context& context = default_context());

} // namespace simdnn
