#pragma once

#include "simdnn/dataset.hpp"
#include "simdnn/train_options.hpp"
#include "world.hpp"

namespace simdnn::mpi {

/// The options with which each rank trains on its share of `all_rows` rows, such that together
/// they act as one process would with `options`: the same defaults, scaling and starting weights.
TrainOptions options_for_share(TrainOptions options, const Dataset& share, Index all_rows,
                               const World& world);

} // namespace simdnn::mpi
