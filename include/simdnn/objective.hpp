#pragma once

#include <memory>
#include <span>

#include "simdnn/context.hpp"
#include "simdnn/dataset.hpp"
#include "simdnn/network.hpp"
#include "simdnn/train_options.hpp"

namespace simdnn {

/// The training loss over a whole set, as a function of a network's parameters, computed by the
/// trainer's own fused pass. For gradient checks and optimizers of your own. One thread at a time.
class Objective {
public:
  /// Of the options, `l2`, `dropout` (with one fixed mask, from `seed`), `balance_classes`,
  /// `precision` and `zero_skipping` apply.
  Objective(const Network& network, const Dataset& data, const TrainOptions& options,
            const Context& context = default_context());
  Objective(Objective&&) noexcept;
  Objective& operator=(Objective&&) noexcept;
  ~Objective();

  /// Returns the loss. Both arrays are ordered as `Network::parameters()`; `gradient` may be empty.
  double operator()(std::span<const double> parameters, std::span<double> gradient);

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace simdnn
