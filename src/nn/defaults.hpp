#pragma once

#include "simdnn/dataset.hpp"
#include "simdnn/train_options.hpp"

namespace simdnn {

/// Gives a value to each option that is unset. Those that are set must be in range.
void fill_defaults(TrainOptions& options, const Dataset& train);

} // namespace simdnn
