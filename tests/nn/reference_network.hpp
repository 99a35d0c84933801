#pragma once

#include "simdnn/network.hpp"
#include "simdnn/train_options.hpp"

namespace simdnn::test::reference {

/// The last layer's outputs for raw features.
Matrix<double> forward(const Network& network, const Dataset& data);

struct LossAndGradient {
  double loss = 0;
  std::vector<double> gradient;
};

/// Textbook backpropagation, with the set's weights, `l2` and `balance_classes`.
LossAndGradient backpropagate(const Network& network, const Dataset& data,
                              const TrainOptions& options);

} // namespace simdnn::test::reference
