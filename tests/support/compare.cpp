#include "support/compare.hpp"

#include <cmath>
#include <sstream>

namespace simdnn::test {
namespace {

Verdict mismatch(double actual, double expected) {
  std::ostringstream text;
  text.precision(17);
  text << "got " << actual << ", expected " << expected;
  return {text.str()};
}

template <class Actual, class Expected, class Compare>
Verdict compare_elements(MatrixView<Actual> actual, MatrixView<Expected> expected,
                         const Compare& compare) {
  if (actual.rows != expected.rows || actual.cols != expected.cols) {
    return {"the shapes differ"};
  }
  for (Index row = 0; row < actual.rows; ++row) {
    for (Index col = 0; col < actual.cols; ++col) {
      if (const Verdict verdict = compare(actual(row, col), expected(row, col)); !verdict) {
        return {"at (" + std::to_string(row) + ", " + std::to_string(col) +
                "): " + verdict.failure};
      }
    }
  }
  return {};
}

auto within(Tolerance tolerance) {
  return [tolerance](double actual, double expected) { return close(actual, expected, tolerance); };
}

Verdict identical(double actual, double expected) {
  const bool same = actual == expected && std::signbit(actual) == std::signbit(expected);
  return same ? Verdict{} : mismatch(actual, expected);
}

} // namespace

doctest::String toString(const Verdict& verdict) {
  return verdict ? "passed" : verdict.failure.c_str();
}

Verdict close(double actual, double expected, Tolerance tolerance) {
  const double allowed = tolerance.absolute + tolerance.relative * std::abs(expected);
  const bool near = std::isfinite(expected) && std::abs(actual - expected) <= allowed;
  return near || actual == expected ? Verdict{} : mismatch(actual, expected);
}

Verdict all_close(MatrixView<const float> actual, MatrixView<const double> expected,
                  Tolerance tolerance) {
  return compare_elements(actual, expected, within(tolerance));
}

Verdict all_close(MatrixView<const double> actual, MatrixView<const double> expected,
                  Tolerance tolerance) {
  return compare_elements(actual, expected, within(tolerance));
}

Verdict same_bits(MatrixView<const float> actual, MatrixView<const float> expected) {
  return compare_elements(actual, expected, identical);
}

Verdict same_bits(MatrixView<const double> actual, MatrixView<const double> expected) {
  return compare_elements(actual, expected, identical);
}

Verdict contains(const std::string& text, const std::string& part) {
  if (!text.contains(part)) {
    return {'"' + text + "\" lacks \"" + part + '"'};
  }
  return {};
}

} // namespace simdnn::test
