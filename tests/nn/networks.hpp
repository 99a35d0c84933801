#pragma once

#include <cmath>

#include "simdnn/trainer.hpp"
#include "support/samples.hpp"

namespace simdnn::test {

inline constexpr std::array all_optimizers{Optimizer::sgd, Optimizer::adam, Optimizer::lbfgs};
inline constexpr std::array both_paths{ZeroSkipping::never, ZeroSkipping::always};

inline Network starting_network(const TrainOptions& options, const Dataset& data) {
  return initial_network(resolve(options, data), data);
}

/// Biases of 0 would hide a bias that is ignored.
inline Network network_with_biases(const TrainOptions& options, const Dataset& data) {
  Network network = starting_network(options, data);
  Random random(options.seed);
  for (Layer& layer : network.layers) {
    for (double& bias : layer.bias) {
      bias = static_cast<float>(random.uniform() - 0.5);
    }
  }
  return network;
}

inline Network trained(const Dataset& data, const TrainOptions& options,
                       const Context& context = default_context()) {
  Trainer trainer(data, {}, options, context);
  trainer.run();
  return trainer.network();
}

inline Verdict same_parameters(const Network& actual, const Network& expected) {
  return same_bits(as_row(actual.parameters()), as_row(expected.parameters()));
}

/// ‖actual − expected‖ / ‖expected − origin‖, where no origin is 0.
inline double relative_distance(std::span<const double> actual, std::span<const double> expected,
                                std::span<const double> origin = {}) {
  REQUIRE(actual.size() == expected.size());
  double error = 0;
  double size = 0;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    error += std::pow(actual[i] - expected[i], 2);
    size += std::pow(expected[i] - (origin.empty() ? 0 : origin[i]), 2);
  }
  return std::sqrt(error / size);
}

} // namespace simdnn::test
