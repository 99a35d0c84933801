#pragma once

namespace simdnn {

/// `gelu` is the exact form, x·Φ(x).
enum class Activation { identity, sigmoid, tanh, relu, gelu };

/// A backward pass works from one matrix saved by the forward pass: the activation's output, or,
/// where this is true, its input.
constexpr bool derivative_needs_input(Activation activation) {
  return activation == Activation::gelu;
}

} // namespace simdnn
