#pragma once

#include <vector>

#include "simdnn/dataset.hpp"
#include "simdnn/random.hpp"

namespace simdnn {

/// The rows of a set by class, each class shuffled. Without labels there is one group.
using Strata = std::vector<std::vector<Index>>;

Strata shuffled_strata(const Dataset& data, Random& random);

/// 0 to count − 1, in random order.
std::vector<Index> permutation(Index count, Random& random);

/// Up to `count` rows of a set, taken from each class in turn.
std::vector<Index> draw_across_classes(const Dataset& data, Index count, Random& random);

} // namespace simdnn
