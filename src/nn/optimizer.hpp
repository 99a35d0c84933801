#pragma once

#include <memory>
#include <optional>

#include "nn/engine/engine.hpp"

namespace simdnn {

/// Moves the parameters downhill, an epoch at a time.
class EpochRunner {
public:
  EpochRunner() = default;
  EpochRunner(const EpochRunner&) = delete;
  EpochRunner& operator=(const EpochRunner&) = delete;
  virtual ~EpochRunner() = default;

  /// Returns the totals that the rows met, with the L2 penalty, or nothing if no step helps.
  virtual std::optional<engine::Totals> run_epoch() = 0;
};

/// All of it outlives the optimizer. The options are resolved.
template <class T>
struct OptimizerSetup {
  const kernels::Table<T>& kernels;
  engine::Parameters<T>& parameters;
  engine::Engine<T>& engine;
  const TrainOptions& options;
};

/// SGD or Adam.
template <class T>
std::unique_ptr<EpochRunner> gradient_descent(const OptimizerSetup<T>& setup);
template <class T>
std::unique_ptr<EpochRunner> lbfgs(const OptimizerSetup<T>& setup);

} // namespace simdnn
