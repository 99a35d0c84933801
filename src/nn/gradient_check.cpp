#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>

#include "nn/compatible.hpp"
#include "nn/strata.hpp"
#include "simdnn/checks.hpp"
#include "simdnn/objective.hpp"

namespace simdnn {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

struct Slope {
  double value;
  /// How far rounding, curvature or a kink may have moved `value`.
  double uncertainty;
};

/// Compares one parameter at a time with differences of the loss.
class Prober {
public:
  Prober(const LossFunction& function, std::span<const double> parameters, double tolerance)
      : function_(function), parameters_(parameters.begin(), parameters.end()),
        gradient_(parameters.size()), loss_(function(parameters, gradient_)),
        loss_size_(std::max(1.0, std::abs(loss_))), tolerance_(tolerance) {}

  /// The smallest error over the steps, or nothing if no step gave a slope to judge by.
  std::optional<double> relative_error(Index index) {
    const double analytic = gradient_[index];
    if (!std::isfinite(analytic) || !std::isfinite(loss_)) {
      return infinity;
    }
    double smallest = infinity;
    bool refuted = false;
    // Long steps escape rounding; short ones escape kinks and the curvature of unscaled data.
    for (const double step : {1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9, 1e-10}) {
      const Slope numerical = slope(index, step * std::max(1.0, std::abs(parameters_[index])));
      const double gap = std::abs(analytic - numerical.value);
      const double size =
          std::max({std::abs(analytic), std::abs(numerical.value), 1e-4 * loss_size_});
      smallest = std::min(smallest, gap / size);
      refuted = refuted || gap > 20 * numerical.uncertainty;
      if (smallest < tolerance_ / 10) {
        break;
      }
    }
    return smallest < tolerance_ || refuted ? std::optional(smallest) : std::nullopt;
  }

private:
  double change(Index index, double distance) {
    const double original = parameters_[index];
    parameters_[index] = original + distance;
    const double moved = function_(parameters_, {});
    parameters_[index] = original;
    return moved - loss_;
  }

  /// The five-point central difference. A kink anywhere among the points shows in their third or
  /// fourth difference, which are tiny on a smooth curve.
  Slope slope(Index index, double step) {
    const double ahead = change(index, step);
    const double behind = change(index, -step);
    const double far_ahead = change(index, 2 * step);
    const double far_behind = change(index, -2 * step);
    const double third = (far_ahead - far_behind) - 2 * (ahead - behind);
    const double fourth = (far_ahead + far_behind) - 4 * (ahead + behind);
    const double rounding = std::numeric_limits<double>::epsilon() * loss_size_;
    return {(8 * (ahead - behind) - (far_ahead - far_behind)) / (12 * step),
            (std::abs(third) + std::abs(fourth) + rounding) / step};
  }

  const LossFunction& function_;
  std::vector<double> parameters_;
  std::vector<double> gradient_;
  double loss_;
  double loss_size_;
  double tolerance_;
};

/// Draws an equal number from each of the consecutive tensors, or all if there are few enough.
std::vector<Index> sample_parameters(std::span<const Index> tensor_sizes, Index total,
                                     Index samples, Random& random) {
  const Index each =
      total <= samples ? total : std::max<Index>(samples / std::ssize(tensor_sizes), 1);
  std::vector<Index> chosen;
  Index first = 0;
  for (const Index size : tensor_sizes) {
    const std::vector<Index> order = permutation(size, random);
    for (Index i = 0; i < std::min(size, each); ++i) {
      chosen.push_back(first + order[i]);
    }
    first += size;
  }
  return chosen;
}

/// Rows that weigh nothing have no gradient, so a check on them alone could not fail.
Dataset rows_with_weight(const Dataset& data) {
  std::vector<Index> rows;
  for (Index row = 0; row < data.rows(); ++row) {
    if (data.weights.empty() || data.weights[data.source_row(row)] > 0) {
      rows.push_back(row);
    }
  }
  require(!rows.empty(), "there are no rows with any weight to check");
  return data.subset(rows);
}

GradientCheck check_tensors(const LossFunction& function, std::span<const double> parameters,
                            std::span<const Index> tensor_sizes,
                            const GradientCheckOptions& options, Random& random) {
  require(options.tolerance > 0 && options.samples > 0,
          "check_gradient: the tolerance and the number of samples must be positive");
  Prober prober(function, parameters, options.tolerance);
  GradientCheck result;
  for (const Index index :
       sample_parameters(tensor_sizes, std::ssize(parameters), options.samples, random)) {
    const std::optional<double> error = prober.relative_error(index);
    ++(error ? result.checked : result.skipped);
    if (error && *error > result.relative_error) {
      result.relative_error = *error;
      result.worst_parameter = index;
    }
  }
  result.passed = result.relative_error < options.tolerance && result.checked > result.skipped;
  return result;
}

} // namespace

GradientCheck check_gradient(const LossFunction& function, std::span<const double> parameters,
                             const GradientCheckOptions& options) {
  Random random(options.seed, Random::Stream::checks);
  return check_tensors(function, parameters, std::array<Index, 1>{std::ssize(parameters)}, options,
                       random);
}

GradientCheck check_gradient(const Network& network, const Dataset& data,
                             const TrainOptions& training, const GradientCheckOptions& options,
                             const Context& context) {
  constexpr Index rows = 16;
  require_compatible(network, data);
  Random random(options.seed, Random::Stream::checks);
  const Dataset weighty = rows_with_weight(data);
  const Dataset few = weighty.subset(draw_across_classes(weighty, rows, random));

  Network moved = network;
  moved.precision = Precision::f64;
  std::vector<Index> tensor_sizes;
  for (Layer& layer : moved.layers) {
    // With a bias of 0, a unit whose inputs are all 0 sits exactly on ReLU's kink.
    for (double& bias : layer.bias) {
      bias += 0.05 * random.normal();
    }
    tensor_sizes.push_back(std::ssize(layer.weights.values()));
    tensor_sizes.push_back(std::ssize(layer.bias));
  }
  Objective objective(moved, few,
                      {.l2 = training.l2,
                       .dropout = training.dropout,
                       .balance_classes = training.balance_classes,
                       .seed = training.seed,
                       .precision = Precision::f64,
                       .zero_skipping = training.zero_skipping},
                      context);
  return check_tensors(std::ref(objective), moved.parameters(), tensor_sizes, options, random);
}

} // namespace simdnn
