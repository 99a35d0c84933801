#include "nn/strata.hpp"

#include <algorithm>
#include <numeric>

namespace simdnn {

Strata shuffled_strata(const Dataset& data, Random& random) {
  const bool labelled = !data.labels.empty() && data.classes > 0;
  Strata strata(labelled ? data.classes : 1);
  const Index rows = data.rows();
  for (Index row = 0; row < rows; ++row) {
    strata[labelled ? data.labels[data.source_row(row)] : 0].push_back(row);
  }
  for (std::vector<Index>& stratum : strata) {
    random.shuffle(stratum);
  }
  return strata;
}

std::vector<Index> permutation(Index count, Random& random) {
  std::vector<Index> order(count);
  std::ranges::iota(order, Index{0});
  random.shuffle(order);
  return order;
}

std::vector<Index> draw_across_classes(const Dataset& data, Index count, Random& random) {
  const Strata strata = shuffled_strata(data, random);
  const std::vector<Index> order = permutation(std::ssize(strata), random);
  count = std::min(count, data.rows());
  std::vector<Index> rows;
  for (Index turn = 0; std::ssize(rows) < count; ++turn) {
    for (const Index group : order) {
      if (turn < std::ssize(strata[group]) && std::ssize(rows) < count) {
        rows.push_back(strata[group][turn]);
      }
    }
  }
  return rows;
}

} // namespace simdnn
