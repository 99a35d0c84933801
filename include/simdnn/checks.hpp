#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "simdnn/context.hpp"
#include "simdnn/dataset.hpp"
#include "simdnn/network.hpp"
#include "simdnn/train_options.hpp"

// A check that fails says so in its result. Bad data or options throw, as they do in training.

namespace simdnn {

/// Returns the loss at `parameters`, and fills `gradient` unless that is empty.
using LossFunction =
    std::function<double(std::span<const double> parameters, std::span<double> gradient)>;

struct GradientCheckOptions {
  double tolerance = 1e-6;
  /// With more parameters than this, about this many are drawn at random.
  Index samples = 192;
  std::uint64_t seed = 0;
};

struct GradientCheck {
  /// The error is under the tolerance, and more parameters were checked than skipped.
  bool passed = false;
  /// The largest |analytic − numerical| / max(|analytic|, |numerical|, floor). The floor is
  /// 1e-4·max(1, |loss|): rounding in the loss hides the digits of a smaller gradient.
  double relative_error = 0;
  Index worst_parameter = 0;
  Index checked = 0;
  /// Parameters whose differences say nothing: on a kink, such as ReLU's, or lost in rounding.
  Index skipped = 0;
};

/// Compares a gradient with central differences. The step shrinks until it straddles no kink.
GradientCheck check_gradient(const LossFunction& function, std::span<const double> parameters,
                             const GradientCheckOptions& options = {});

/// Checks the trainer's `Objective`, in double, on up to 16 rows drawn across classes. Samples come
/// from the weights and the bias of every layer. Biases are moved a little, off ReLU's kink.
GradientCheck check_gradient(const Network& network, const Dataset& data,
                             const TrainOptions& training, const GradientCheckOptions& options = {},
                             const Context& context = default_context());

struct Check {
  std::string name;
  bool passed = false;
  double value = 0; ///< Must be under `limit`.
  double limit = 0;
  std::string detail; ///< What was measured, in a line for people.
};

/// With near-zero output weights the loss is close to ln(classes) or, in regression, to the mean
/// square of the scaled targets.
Check check_initial_loss(const Network& network, const Dataset& data, std::uint64_t seed = 0,
                         const Context& context = default_context());

/// A classifier's probabilities are not negative and sum to 1.
Check check_probabilities(const Network& network, const Dataset& data, std::uint64_t seed = 0,
                          const Context& context = default_context());

/// Adam fits 8 distinct rows, drawn across classes, to a loss under 0.05. Of the options, the
/// layer sizes, activation, precision, `zero_skipping` and `seed` apply. If those layers cannot fit
/// the rows, one wide layer stands in, and `detail` says so.
Check check_fits_few_rows(const Dataset& data, const TrainOptions& options,
                          const Context& context = default_context());

/// Every check that applies to the task, on the network that `options` would start from.
std::vector<Check> run_checks(const Dataset& train, const TrainOptions& options,
                              const Context& context = default_context());

} // namespace simdnn
