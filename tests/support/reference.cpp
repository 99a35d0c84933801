#include "support/reference.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace simdnn::test::reference {
namespace {

double normal_distribution(double x) {
  return std::erfc(-x / std::numbers::sqrt2) / 2;
}

double normal_density(double x) {
  return std::exp(-x * x / 2) / std::sqrt(2 * std::numbers::pi);
}

} // namespace

double activate(Activation activation, double x) {
  switch (activation) {
  case Activation::sigmoid:
    return 1 / (1 + std::exp(-x));
  case Activation::tanh:
    return std::tanh(x);
  case Activation::relu:
    return std::max(x, 0.0);
  case Activation::gelu:
    return x * normal_distribution(x);
  default:
    return x;
  }
}

double derivative(Activation activation, double saved) {
  switch (activation) {
  case Activation::sigmoid:
    return saved * (1 - saved);
  case Activation::tanh:
    return 1 - saved * saved;
  case Activation::relu:
    return saved > 0 ? 1 : 0;
  case Activation::gelu:
    return normal_distribution(saved) + saved * normal_density(saved);
  default:
    return 1;
  }
}

Matrix<double> product(MatrixView<const double> a, MatrixView<const double> b) {
  Matrix<double> c(a.rows, b.cols);
  for (Index row = 0; row < a.rows; ++row) {
    for (Index inner = 0; inner < a.cols; ++inner) {
      const double factor = a(row, inner);
      for (Index col = 0; col < b.cols; ++col) {
        c(row, col) += factor * b(inner, col);
      }
    }
  }
  return c;
}

Index first_largest(const Matrix<double>& matrix, Index row) {
  const double* first = &matrix(row, 0);
  return std::max_element(first, first + matrix.cols()) - first;
}

Matrix<double> log_softmax(MatrixView<const double> logits) {
  Matrix<double> result(logits);
  for (Index row = 0; row < result.rows(); ++row) {
    const std::span<double> values(&result(row, 0), result.cols());
    const double largest = std::ranges::max(values);
    double sum = 0;
    for (const double value : values) {
      sum += std::exp(value - largest);
    }
    for (double& value : values) {
      value = value - largest - std::log(sum);
    }
  }
  return result;
}

} // namespace simdnn::test::reference
