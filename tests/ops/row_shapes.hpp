#pragma once

#include <cmath>

#include "ops/guarded.hpp"

namespace simdnn::test {

/// Calls `body(rows, cols, random)` for every tail length, for no rows, and for shapes that are
/// long, wide, and large enough for threads.
template <class Body>
void for_each_row_shape(const Body& body) {
  Random random(1);
  std::vector<std::array<Index, 2>> shapes{{0, 5}, {1, 1}, {1, 3001}, {7001, 10}, {101, 1000}};
  for (Index cols = 1; cols <= 67; ++cols) {
    shapes.push_back({1 + random.below(40), cols});
  }
  for (const std::array<Index, 2>& shape : shapes) {
    INFO(shape[0], " rows, ", shape[1], " columns");
    body(shape[0], shape[1], random);
  }
}

inline Matrix<double> exponentials(Matrix<double> matrix) {
  for (double& value : matrix.values()) {
    value = std::exp(value);
  }
  return matrix;
}

} // namespace simdnn::test
