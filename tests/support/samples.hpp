#pragma once

#include "simdnn/dataset.hpp"
#include "support/fixtures.hpp"

namespace simdnn::test {

struct SampleShape {
  Index rows = 40;
  Index cols = 5;
  Index outputs = 3;
  Task task = Task::classify;
  double density = 1;
  bool patchy = false;
  bool weighted = false;
  std::uint64_t seed = 1;
};

/// Random features, and labels or targets that a network can learn from them.
struct Samples {
  explicit Samples(const SampleShape& shape = {});

  Dataset data() const;

  Matrix<double> features;
  std::vector<std::int32_t> labels;
  Index classes = 0;
  Matrix<double> targets;
  std::vector<double> weights;
};

/// first, first + 1, …
std::vector<Index> row_range(Index first, Index count);

} // namespace simdnn::test
