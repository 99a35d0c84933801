#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <vector>

#include "simdnn/context.hpp"
#include "simdnn/dataset.hpp"
#include "simdnn/network.hpp"
#include "simdnn/train_options.hpp"

namespace simdnn {

struct Epoch {
  Index number = 0; ///< From 1.
  /// Over the training rows, each as its batch met it, before the update. Includes the L2 penalty.
  double loss = 0;
  double accuracy = 0; ///< Likewise; 0 for regression.
  /// After the epoch, as `evaluate` gives them.
  std::optional<double> validation_loss;
  std::optional<double> validation_accuracy;
  double seconds = 0;
};

/// Return false to stop the run.
using EpochCallback = std::function<bool(const Epoch&)>;

enum class StopReason {
  finished,
  early_stopping,
  callback,
  converged, ///< L-BFGS found no step that lowers the loss.
};

/// The loss or the weights stopped being finite. The message names the epoch and the likely cause.
class DivergenceError : public std::runtime_error {
public:
  explicit DivergenceError(Index epoch);
  Index epoch() const { return epoch_; }

private:
  Index epoch_;
};

/// Trains one network, from one thread at a time. The result depends on the data, the options and
/// the instruction set, never on the thread count.
class Trainer {
public:
  /// Fits the scaling and prepares the data. `validation` may be empty. Throws
  /// `std::invalid_argument` for bad data or options, and `std::length_error`, with the size it
  /// would need, for a network too large for memory.
  Trainer(const Dataset& train, const Dataset& validation, const TrainOptions& options,
          const Context& context = default_context());
  Trainer(Trainer&&) noexcept;
  Trainer& operator=(Trainer&&) noexcept;
  ~Trainer();

  /// Runs what is left of `options().epochs`.
  StopReason run(const EpochCallback& callback = {});
  /// Runs this many more epochs. Several runs give the same bits as one long one. A cosine schedule
  /// ends at `options().epochs`: going past that throws `std::invalid_argument`.
  StopReason run(Index epochs, const EpochCallback& callback = {});

  /// With validation rows, the weights of `best_epoch()`; otherwise the latest.
  Network network() const;
  /// The epoch with the lowest validation loss, or without validation rows the latest.
  Index best_epoch() const;
  const std::vector<Epoch>& history() const;
  /// As resolved.
  const TrainOptions& options() const;
  bool skips_zeros() const;

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace simdnn
