#include "simdnn/train_options.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "nn/compatible.hpp"
#include "nn/defaults.hpp"
#include "nn/memory_limit.hpp"
#include "runtime/require.hpp"

namespace simdnn {
namespace {

void require_trainable(const Dataset& train) {
  validate(train);
  const Index rows = train.rows();
  require(rows > 0, "there are no training rows");
  require(train.cols() > 0, "there are no features");
  require(train.outputs() > 0, "the training rows have neither labels nor targets");
  require(train.task() == Task::regress || train.classes > 1,
          "there is only one class; a classifier needs at least two");
  bool weighs = train.weights.empty();
  for (Index row = 0; row < rows && !weighs; ++row) {
    weighs = train.weights[train.source_row(row)] > 0;
  }
  require(weighs, "every training row has a weight of 0");
}

void require_in_range(const TrainOptions& options) {
  const auto positive = [](std::optional<Index> value, const char* what) {
    require(value.value_or(1) > 0, what, " is ", value.value_or(1), "; it must be at least 1");
  };
  const auto not_negative = [](double value, const char* what) {
    require(std::isfinite(value) && value >= 0, what, " is ", value,
            "; it must be finite and not negative");
  };
  const auto share = [](double value, const char* what) {
    require(value >= 0 && value < 1, what, " is ", value, "; it must be at least 0 and under 1");
  };
  for (const Index size : options.hidden.value_or(std::vector<Index>{})) {
    positive(size, "a hidden layer's size");
  }
  positive(options.batch, "the batch size");
  positive(options.epochs, "the number of epochs");
  positive(options.patience, "the patience");
  const double rate = options.learning_rate.value_or(1);
  require(std::isfinite(rate) && rate > 0, "the learning rate is ", rate,
          "; it must be finite and positive");
  not_negative(options.init.value_or(Init{}).deviation, "the initial deviation");
  not_negative(options.l2, "the L2 penalty");
  not_negative(options.weight_decay, "the weight decay");
  share(options.momentum, "the momentum");
  share(options.dropout, "the dropout rate");
}

void require_consistent(const TrainOptions& options, const Dataset& train) {
  require(options.momentum == 0 || options.optimizer == Optimizer::sgd,
          "momentum applies to sgd, not to ", name(options.optimizer));
  require(!options.balance_classes || train.task() == Task::classify,
          "regression has no classes to balance");
  if (options.optimizer == Optimizer::lbfgs) {
    require(options.batch.value_or(full_batch) >= train.rows(), "lbfgs takes only full batches");
    require(options.dropout == 0, "lbfgs takes no dropout");
    require(options.weight_decay == 0, "lbfgs takes no weight decay; use the L2 penalty");
    require(options.learning_rate.value_or(1) == 1 && options.schedule != Schedule::cosine,
            "lbfgs finds its own steps, and takes no learning rate or schedule");
  }
}

std::vector<Index> hidden_sizes(const Network& network) {
  std::vector<Index> sizes;
  for (std::size_t i = 1; i < network.layers.size(); ++i) {
    sizes.push_back(network.layers[i].weights.cols());
  }
  return sizes;
}

/// The least that training holds for each parameter.
double bytes_per_parameter(const TrainOptions& options) {
  constexpr double networks = 2; // In double: the one it starts from and the one it returns.
  constexpr double arrays = 3;   // The weights, their gradient and the best weights.
  constexpr std::array state_arrays{1.0, 2.0, 24.0}; // By optimizer.
  const double size = options.precision == Precision::f64 ? sizeof(double) : sizeof(float);
  return networks * sizeof(double) +
         (arrays + state_arrays.at(static_cast<std::size_t>(options.optimizer))) * size;
}

void require_room(std::span<const Index> sizes, const TrainOptions& options) {
  double parameters = 0; // The count may not fit in an integer.
  for (std::size_t i = 1; i < sizes.size(); ++i) {
    parameters += (static_cast<double>(sizes[i - 1]) + 1) * static_cast<double>(sizes[i]);
  }
  const double bytes = parameters * bytes_per_parameter(options);
  if (parameters > static_cast<double>(max_parameters)) {
    throw std::length_error(message("a network of ", parameters,
                                    " parameters is past the limit of ", max_parameters,
                                    ", and would need ", format_bytes(bytes), " of memory"));
  }
  require_memory(bytes, "training a network of " + std::to_string(static_cast<Index>(parameters)) +
                            " parameters");
}

} // namespace

TrainOptions resolve(TrainOptions options, const Dataset& train) {
  require_trainable(train);
  if (options.start) {
    require_compatible(*options.start, train);
    options.hidden = hidden_sizes(*options.start);
    options.activation = options.start->activation;
  }
  require_in_range(options);
  require_consistent(options, train);
  fill_defaults(options, train);
  return options;
}

Network initial_network(const TrainOptions& options, const Dataset& train) {
  if (!options.hidden || !options.init) {
    throw std::invalid_argument("initial_network: the options must come from resolve()");
  }
  std::vector<Index> sizes = *options.hidden;
  sizes.insert(sizes.begin(), train.cols());
  sizes.push_back(train.outputs());
  require_room(sizes, options);
  if (options.start) {
    Network network = *options.start;
    network.precision = options.precision;
    return network;
  }
  return {.layers = random_layers(sizes, *options.init, options.seed),
          .activation = options.activation,
          .task = train.task(),
          .precision = options.precision,
          .feature_scaling = fit_feature_scaling(train, options.scale),
          .target_scaling = fit_target_scaling(train)};
}

std::string_view name(Optimizer optimizer) {
  constexpr std::array names{"sgd", "adam", "lbfgs"};
  return names.at(static_cast<std::size_t>(optimizer));
}

std::string_view name(Schedule schedule) {
  return schedule == Schedule::constant ? "constant" : "cosine";
}

} // namespace simdnn
