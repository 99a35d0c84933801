#pragma once

#include "simdnn/activation.hpp"
#include "simdnn/matrix.hpp"

// The definitions, as plain loops in double that share nothing with the library.

namespace simdnn::test::reference {

double activate(Activation activation, double x);

/// `saved` is the activation's output or, for GELU, its input.
double derivative(Activation activation, double saved);

Matrix<double> product(MatrixView<const double> a, MatrixView<const double> b);

Index first_largest(const Matrix<double>& matrix, Index row);

Matrix<double> log_softmax(MatrixView<const double> logits);

} // namespace simdnn::test::reference
