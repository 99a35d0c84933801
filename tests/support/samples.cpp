#include "support/samples.hpp"

#include <numeric>

#include "support/reference.hpp"

namespace simdnn::test {

Samples::Samples(const SampleShape& shape) {
  Random random(shape.seed);
  features = (shape.patchy ? patchy_matrix : random_matrix)(shape.rows, shape.cols, random, 1,
                                                            shape.density);
  Matrix<double> scores =
      reference::product(features, random_matrix(shape.cols, shape.outputs, random));
  if (shape.task == Task::regress) {
    for (double& score : scores.values()) {
      score = 100 + 10 * score;
    }
    targets = scores;
  } else {
    classes = shape.outputs;
    for (Index row = 0; row < shape.rows; ++row) {
      labels.push_back(static_cast<std::int32_t>(reference::first_largest(scores, row)));
    }
  }
  for (Index row = 0; shape.weighted && row < shape.rows; ++row) {
    weights.push_back(static_cast<double>(random.below(8)) / 4);
  }
}

Dataset Samples::data() const {
  return {.features = features.view(),
          .labels = labels,
          .classes = classes,
          .targets = targets,
          .weights = weights};
}

std::vector<Index> row_range(Index first, Index count) {
  std::vector<Index> rows(count);
  std::ranges::iota(rows, first);
  return rows;
}

} // namespace simdnn::test
