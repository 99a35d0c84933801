#pragma once

#include <vector>

#include "simdnn/context.hpp"
#include "simdnn/dataset.hpp"
#include "simdnn/matrix.hpp"
#include "simdnn/network.hpp"

namespace simdnn {

/// A ratio whose denominator is zero counts as 0.
struct ClassMetrics {
  double precision = 0;
  double recall = 0;
  double f1 = 0;
  Index support = 0;
};

/// Every row counts the same: weights and penalties belong to training.
struct Metrics {
  /// Cross-entropy, or the mean squared error of the scaled targets.
  double loss = 0;

  // Classification.
  double accuracy = 0;
  Matrix<Index> confusion; ///< Rows are the truth, columns the prediction.
  std::vector<ClassMetrics> per_class;

  // Regression, in the targets' own units. `r2` is the mean over the targets.
  double rmse = 0;
  double mae = 0;
  double r2 = 0;
};

Metrics evaluate(const Network& network, const Dataset& data,
                 const Context& context = default_context());

} // namespace simdnn
