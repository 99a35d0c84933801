#include "nn/defaults.hpp"

#include <algorithm>
#include <cmath>

// docs/cli.md states these rules, and the scores that they reach.
namespace simdnn {
namespace {

/// In whole tiles of the kernels.
Index default_width(Index rows) {
  constexpr Index tile = 64;
  const Index tiles = std::llround(4 * std::sqrt(static_cast<double>(rows)) / tile);
  return std::clamp<Index>(tiles * tile, 128, 256);
}

Index default_batch(Index rows) {
  return std::clamp<Index>(rows / 32, 16, 256);
}

/// Learning is counted in steps, not in epochs: as many as a fixed amount of work pays for. The
/// default network sets the price, so that other networks on the same data get the same number.
Index default_epochs(const Dataset& train, Index batch) {
  constexpr Index multiply_adds = 100'000'000'000;
  const Index rows = train.rows();
  const Index per_step =
      default_batch(rows) * default_width(rows) * (train.cols() + train.outputs());
  const Index steps = std::clamp<Index>(multiply_adds / per_step, 1800, 10'000);
  return std::clamp<Index>(steps / ((rows + batch - 1) / batch), 8, 300);
}

/// A larger batch has less noise in its gradient, and can take a longer step.
double default_adam_rate(Index batch) {
  const double thousandths = std::round(std::sqrt(static_cast<double>(batch)) / 2);
  return std::clamp(thousandths, 3.0, 8.0) / 1000;
}

/// Momentum lengthens the steps by 1 / (1 − momentum).
double default_sgd_rate(double momentum) {
  return std::max(std::round(500 * (1 - momentum)), 1.0) / 10'000;
}

void fill_lbfgs_defaults(TrainOptions& options, Index rows) {
  options.batch = rows;
  options.epochs = options.epochs.value_or(200);
  options.learning_rate = 1;
  options.schedule = Schedule::constant;
}

void fill_stepping_defaults(TrainOptions& options, const Dataset& train) {
  // The rate follows the batch that was asked for, on which processes with unequal shares agree.
  const Index wanted_batch = options.batch.value_or(default_batch(train.rows()));
  const Index batch = std::min(wanted_batch, train.rows());
  options.batch = batch;
  options.epochs = options.epochs.value_or(default_epochs(train, batch));
  options.schedule =
      options.schedule.value_or(options.learning_rate ? Schedule::constant : Schedule::cosine);
  options.learning_rate = options.learning_rate.value_or(options.optimizer == Optimizer::adam
                                                             ? default_adam_rate(wanted_batch)
                                                             : default_sgd_rate(options.momentum));
}

} // namespace

void fill_defaults(TrainOptions& options, const Dataset& train) {
  options.hidden = options.hidden.value_or(std::vector{default_width(train.rows())});
  options.init = options.init.value_or(Init{Init::Kind::xavier});
  options.patience = options.patience.value_or(50);
  if (options.optimizer == Optimizer::lbfgs) {
    fill_lbfgs_defaults(options, train.rows());
  } else {
    fill_stepping_defaults(options, train);
  }
}

} // namespace simdnn
