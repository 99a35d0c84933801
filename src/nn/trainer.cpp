#include "simdnn/trainer.hpp"

#include <chrono>
#include <cmath>
#include <limits>
#include <variant>

#include "nn/compatible.hpp"
#include "nn/in_precision.hpp"
#include "nn/optimizer.hpp"
#include "runtime/float_mode.hpp"
#include "runtime/require.hpp"

namespace simdnn {
namespace {

/// A smaller gain in validation loss does not renew the patience.
constexpr double minimum_gain = 1e-4;

/// All that depends on the element type.
template <class T>
struct Session {
  Session(runtime::Machine& machine, const Network& network, const Dataset& train,
          const Dataset& held_out, const TrainOptions& options)
      : kernels(machine.kernels<T>()), parameters(kernels, network),
        training(machine, parameters, network, train, options, options.batch.value_or(full_batch),
                 engine::Purpose::training),
        optimizer((options.optimizer == Optimizer::lbfgs
                       ? lbfgs<T>
                       : gradient_descent<T>)({kernels, parameters, training, options})) {
    if (held_out.rows() > 0) {
      require_compatible(network, held_out);
      validation.emplace(machine, parameters, network, held_out, options, full_batch,
                         engine::Purpose::validation);
      best = parameters.values();
    }
  }

  /// Nothing if the optimizer has converged.
  std::optional<Epoch> run_epoch(Index number) {
    const auto start = std::chrono::steady_clock::now();
    const runtime::FlushDenormals flush;
    const std::optional<engine::Totals> totals = optimizer->run_epoch();
    if (!totals) {
      return std::nullopt;
    }
    Epoch epoch;
    epoch.number = number;
    epoch.loss = totals->loss * totals->to_mean();
    epoch.accuracy = totals->hits / totals->rows;
    if (validation) {
      const engine::Totals held_out = validation->run(validation->whole_set());
      epoch.validation_loss = held_out.loss / held_out.rows;
      epoch.validation_accuracy = held_out.hits / held_out.rows;
    }
    // The loss was met before the last step, which may itself have broken the weights.
    const double squares =
        kernels.inner_product(parameters.size(), parameters.data(), parameters.data());
    if (!std::isfinite(epoch.loss + epoch.validation_loss.value_or(0) + squares)) {
      throw DivergenceError(number);
    }
    epoch.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return epoch;
  }

  const kernels::Table<T>& kernels;
  engine::Parameters<T> parameters;
  engine::Engine<T> training;
  std::optional<engine::Engine<T>> validation;
  std::unique_ptr<EpochRunner> optimizer;
  AlignedVector<T> best; ///< Only with validation rows.
};

} // namespace

DivergenceError::DivergenceError(Index epoch)
    : std::runtime_error(
          message("training diverged in epoch ", epoch,
                  ": the loss or the weights are no longer finite. The likely cause is "
                  "a learning rate that is too high, or features that are not scaled")),
      epoch_(epoch) {}

struct Trainer::State {
  State(const Dataset& train, const Dataset& validation, const TrainOptions& given, Context shared)
      : context(std::move(shared)), options(resolve(given, train)),
        start(initial_network(options, train)),
        session(make_in_precision<Session>(options.precision, context.machine(), start, train,
                                           validation, options)) {}

  std::optional<Epoch> run_epoch() {
    const Index number = std::ssize(history) + 1;
    if (unfinished) {
      throw DivergenceError(number);
    }
    unfinished = true;
    const auto epoch = std::visit([&](auto& typed) { return typed.run_epoch(number); }, session);
    unfinished = false;
    return epoch;
  }

  /// Keeps the best weights, and returns whether the patience has run out.
  bool record(const Epoch& epoch) {
    history.push_back(epoch);
    if (!epoch.validation_loss) {
      best_epoch = epoch.number;
      return false;
    }
    const double loss = *epoch.validation_loss;
    if (loss < best_loss) {
      best_loss = loss;
      best_epoch = epoch.number;
      std::visit([](auto& typed) { typed.best = typed.parameters.values(); }, session);
    }
    if (loss < loss_at_last_gain - minimum_gain) {
      loss_at_last_gain = loss;
      epoch_of_last_gain = epoch.number;
    }
    return epoch.number - epoch_of_last_gain >= options.patience.value_or(0);
  }

  Context context;
  TrainOptions options;
  Network start;
  InPrecision<Session> session;
  std::vector<Epoch> history;
  bool unfinished = false; ///< An epoch ended in an exception, and left the weights unusable.
  Index best_epoch = 0;
  double best_loss = std::numeric_limits<double>::infinity();
  Index epoch_of_last_gain = 0;
  double loss_at_last_gain = std::numeric_limits<double>::infinity();
};

Trainer::Trainer(const Dataset& train, const Dataset& validation, const TrainOptions& options,
                 const Context& context)
    : state_(std::make_unique<State>(train, validation, options, context)) {}

Trainer::Trainer(Trainer&&) noexcept = default;
Trainer& Trainer::operator=(Trainer&&) noexcept = default;
Trainer::~Trainer() = default;

StopReason Trainer::run(const EpochCallback& callback) {
  return run(std::max<Index>(options().epochs.value_or(0) - std::ssize(history()), 0), callback);
}

StopReason Trainer::run(Index epochs, const EpochCallback& callback) {
  const Index planned = options().epochs.value_or(0);
  require(epochs >= 0, "cannot run ", epochs, " epochs");
  require(options().schedule != Schedule::cosine || epochs <= planned - std::ssize(history()),
          "the cosine schedule ends at epoch ", planned,
          "; plan more epochs, or use a constant rate");
  for (Index done = 0; done < epochs; ++done) {
    const std::optional<Epoch> epoch = state_->run_epoch();
    if (!epoch) {
      return StopReason::converged;
    }
    const bool out_of_patience = state_->record(*epoch);
    if (callback && !callback(*epoch)) {
      return StopReason::callback;
    }
    if (out_of_patience) {
      return StopReason::early_stopping;
    }
  }
  return StopReason::finished;
}

Network Trainer::network() const {
  Network network = state_->start;
  std::vector<double> values(network.parameter_count());
  std::visit(
      [&](const auto& typed) {
        if (state_->unfinished && !typed.validation) {
          throw DivergenceError(std::ssize(history()) + 1);
        }
        typed.parameters.list((typed.validation ? typed.best : typed.parameters.values()).data(),
                              values);
      },
      state_->session);
  network.set_parameters(values);
  return network;
}

Index Trainer::best_epoch() const {
  return state_->best_epoch;
}

const std::vector<Epoch>& Trainer::history() const {
  return state_->history;
}

const TrainOptions& Trainer::options() const {
  return state_->options;
}

bool Trainer::skips_zeros() const {
  return std::visit([](const auto& typed) { return typed.training.skips_zeros(); },
                    state_->session);
}

} // namespace simdnn
