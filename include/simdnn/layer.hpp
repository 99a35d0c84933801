#pragma once

#include <cstdint>
#include <span>

#include "simdnn/activation.hpp"
#include "simdnn/context.hpp"
#include "simdnn/matrix.hpp"

// The matrices of one call have one shape and contiguous rows (`col_stride` 1); otherwise the call
// throws `std::invalid_argument`. The output may be exactly an input, but must not partly overlap
// one. Any number of threads may call these at once, on different outputs.

namespace simdnn {

/// y = activation(x + bias). `bias` has one value for each column, or none.
template <Real T>
void bias_activation(Input<T> x, InputSpan<T> bias, Activation activation, MatrixView<T> y,
                     const Context& context = default_context());

/// dx = dy ⊙ activation'(saved); see `derivative_needs_input`. `dbias`, unless empty, receives the
/// column sums of dx.
template <Real T>
void bias_activation_backward(Input<T> dy, Input<T> saved, Activation activation, MatrixView<T> dx,
                              std::type_identity_t<std::span<T>> dbias = {},
                              const Context& context = default_context());

/// `sums` has one value for each column of x, and does not overlap it.
template <Real T>
void column_sums(Input<T> x, std::span<T> sums, const Context& context = default_context());

/// Zeroes each element with probability `rate`, in [0, 1), and divides the rest by 1 − rate. The
/// mask depends on `seed` and position alone, so the same call on dy is the backward pass.
template <Real T>
void dropout(Input<T> x, double rate, std::uint64_t seed, MatrixView<T> y,
             const Context& context = default_context());

/// y = eˣ
template <Real T>
void exp(Input<T> x, MatrixView<T> y, const Context& context = default_context());

/// Along each row; stable for any finite logits, and for −∞ beside a finite one.
template <Real T>
void softmax(Input<T> logits, MatrixView<T> probabilities,
             const Context& context = default_context());
template <Real T>
void log_softmax(Input<T> logits, MatrixView<T> log_probabilities,
                 const Context& context = default_context());

} // namespace simdnn
