#pragma once

#include <span>

#include "simdnn/context.hpp"
#include "simdnn/matrix.hpp"

// The arrays of one call have one length, or it throws `std::invalid_argument`, and do not
// overlap. Optimizer state starts at zero. Denormals are flushed for the length of the call. Any
// number of threads may call these at once, on different outputs.

namespace simdnn {

struct SgdStep {
  double rate = 0.01;
  double momentum = 0;
  double l2 = 0;           ///< Adds 2·l2·w to the gradient.
  double weight_decay = 0; ///< Decoupled: w is first multiplied by 1 − rate·weight_decay.
};

/// v = momentum·v − rate·g, then w += v. Without momentum, `velocity` may be empty.
template <Real T>
void sgd_update(std::span<T> weights, InputSpan<T> gradient,
                std::type_identity_t<std::span<T>> velocity, const SgdStep& step,
                const Context& context = default_context());

struct AdamStep {
  Index number = 1; ///< Counts the steps, from 1.
  double rate = 0.001;
  double beta1 = 0.9;
  double beta2 = 0.999;
  double epsilon = 1e-8;
  double l2 = 0;           ///< As in `SgdStep`.
  double weight_decay = 0; ///< As in `SgdStep`: AdamW.
};

/// As PyTorch's `Adam`.
template <Real T>
void adam_update(std::span<T> weights, InputSpan<T> gradient,
                 std::type_identity_t<std::span<T>> first_moment,
                 std::type_identity_t<std::span<T>> second_moment, const AdamStep& step,
                 const Context& context = default_context());

} // namespace simdnn
