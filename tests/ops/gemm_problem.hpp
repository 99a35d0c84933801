#pragma once

#include "ops/guarded.hpp"

namespace simdnn::test {

enum class Form { dense, packed, sparse, bf16 };

/// One product, with operands drawn from `seed`.
struct GemmProblem {
  Index m = 0;
  Index n = 0;
  Index k = 0;
  Form form = Form::dense;
  Layout a = {};
  Layout b = {};
  Layout c = {};
  Layout saved = {};
  double alpha = 1;
  double beta = 0;
  bool bias = false;
  Activation activation = Activation::identity;
  Activation derivative = Activation::identity;
  double density = 1;
  bool patchy = false;
  std::uint64_t seed = 0;
};

/// Draws layouts, alpha, beta, an epilogue and a seed for the given shape.
GemmProblem random_problem(Index m, Index n, Index k, Form form, Random& random);

/// Checks, on every instruction set, that the product matches the reference, touches nothing
/// outside its operands, and has the same bits on one thread and on three. Operands that must not
/// be read hold NaN.
template <Real T>
void check_product(const GemmProblem& problem);

} // namespace simdnn::test
