#pragma once

#include <doctest/doctest.h>

#include <iterator>
#include <string>

#include "simdnn/matrix.hpp"

namespace simdnn::test {

/// The outcome of a comparison. A failed `CHECK` prints the reason.
struct Verdict {
  std::string failure = {};

  explicit operator bool() const { return failure.empty(); }
};

doctest::String toString(const Verdict& verdict);

/// |actual − expected| ≤ absolute + relative·|expected|
struct Tolerance {
  double absolute = 0;
  double relative = 0;
};

/// NaN on either side fails. An infinity matches only itself.
Verdict close(double actual, double expected, Tolerance tolerance);

Verdict all_close(MatrixView<const float> actual, MatrixView<const double> expected,
                  Tolerance tolerance);
Verdict all_close(MatrixView<const double> actual, MatrixView<const double> expected,
                  Tolerance tolerance);

/// The same shape and the same bits, none of them NaN.
Verdict same_bits(MatrixView<const float> actual, MatrixView<const float> expected);
Verdict same_bits(MatrixView<const double> actual, MatrixView<const double> expected);

/// A vector, array or span as a matrix of one row.
template <class Range>
auto as_row(Range&& values) {
  return MatrixView(std::data(values), 1, std::ssize(values));
}

/// The message of the `Error` that `action` throws, or "nothing thrown".
template <class Error, class Action>
std::string message_of(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing thrown";
}

Verdict contains(const std::string& text, const std::string& part);

} // namespace simdnn::test
