#include "nn/defaults.hpp"

#include <algorithm>

namespace simdnn {
namespace {

Init default_init(Activation activation) {
  const bool rectifies = activation == Activation::relu || activation == Activation::gelu;
  return {.kind = rectifies ? Init::Kind::he : Init::Kind::xavier};
}

Index default_batch(Optimizer optimizer, Index rows) {
  return optimizer == Optimizer::lbfgs ? rows : std::clamp<Index>(rows / 32, 16, 128);
}

/// Small sets need many epochs to take enough steps; large ones need few.
Index default_epochs(Optimizer optimizer, Index rows, Index batch) {
  constexpr Index steps = 6000;
  if (optimizer == Optimizer::lbfgs) {
    return 200;
  }
  return std::clamp<Index>(steps / ((rows + batch - 1) / batch), 12, 300);
}

double default_learning_rate(Optimizer optimizer) {
  if (optimizer == Optimizer::lbfgs) {
    return 1;
  }
  return optimizer == Optimizer::adam ? 0.003 : 0.05;
}

} // namespace

void fill_defaults(TrainOptions& options, const Dataset& train) {
  const Index rows = train.rows();
  const Optimizer optimizer = options.optimizer;
  const bool keeps_rate = options.learning_rate || optimizer == Optimizer::lbfgs;
  const Index batch = std::min(options.batch.value_or(default_batch(optimizer, rows)), rows);

  options.hidden = options.hidden.value_or(std::vector<Index>{128});
  options.init = options.init.value_or(default_init(options.activation));
  options.schedule = options.schedule.value_or(keeps_rate ? Schedule::constant : Schedule::cosine);
  options.learning_rate = options.learning_rate.value_or(default_learning_rate(optimizer));
  options.batch = batch;
  options.epochs = options.epochs.value_or(default_epochs(optimizer, rows, batch));
  options.patience = options.patience.value_or(30);
}

} // namespace simdnn
