#pragma once

#include "simdnn/gemm.hpp"
#include "support/fixtures.hpp"

namespace simdnn::test {

/// A product that is large enough to be shared among threads.
class Workload {
public:
  Workload() {
    Random random(1);
    a_ = converted<float>(random_matrix(400, 300, random));
    b_ = converted<float>(random_matrix(300, 200, random));
    expected_ = result(Context({.threads = 1}));
  }

  /// Whether the context gives the bits of one thread.
  bool is_right_on(const Context& context) const { return result(context) == expected_; }

private:
  Matrix<float> result(const Context& context) const {
    Matrix<float> c(a_.rows(), b_.cols());
    gemm(a_, b_, c.view(), {.activation = Activation::tanh}, context);
    return c;
  }

  Matrix<float> a_;
  Matrix<float> b_;
  Matrix<float> expected_;
};

} // namespace simdnn::test
