#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "simdnn/dataset.hpp"
#include "simdnn/network.hpp"
#include "simdnn/scaling.hpp"

namespace simdnn {

enum class Optimizer { sgd, adam, lbfgs };

/// `cosine` falls from the learning rate to 0 over `epochs`, step by step.
enum class Schedule { constant, cosine };

/// Whether the first layer skips zero features. `automatic` decides from their measured density.
enum class ZeroSkipping { automatic, always, never };

inline constexpr Index full_batch = std::numeric_limits<Index>::max();

/// Replaces each value with its sum over all processes.
using AllReduce = std::function<void(std::variant<std::span<float>, std::span<double>>)>;

/// What is left unset is chosen by `resolve`.
struct TrainOptions {
  /// Set but empty: a linear model.
  std::optional<std::vector<Index>> hidden = {};
  Activation activation = Activation::relu;
  std::optional<Init> init = {};
  ScaleMode scale = ScaleMode::automatic;
  /// Start from this network. Its layers, activation and scalings replace the four options above.
  std::optional<Network> start = {};

  /// L-BFGS takes full batches and no dropout or decay; an epoch is one iteration.
  Optimizer optimizer = Optimizer::adam;
  std::optional<double> learning_rate = {};
  /// Unset: constant if `learning_rate` is given.
  std::optional<Schedule> schedule = {};
  double momentum = 0; ///< For SGD.

  double l2 = 0;           ///< Adds l2·Σw² to the loss. Biases are exempt.
  double weight_decay = 0; ///< Decoupled. Biases are exempt.
  double dropout = 0;      ///< After each hidden layer.
  /// Weighs each row by rows / (classes present · rows of its class), on top of its own weight.
  bool balance_classes = false;

  std::optional<Index> batch = {};
  std::optional<Index> epochs = {};
  /// With validation rows: stop after this many epochs in which their loss gains under 1e-4.
  std::optional<Index> patience = {};
  std::uint64_t seed = 0;

  Precision precision = Precision::f32;
  ZeroSkipping zero_skipping = ZeroSkipping::automatic;

  /// For data-parallel training: called once for each gradient, with its sums and the loss.
  /// Every process needs the same starting network, scaling, options, validation rows and number
  /// of batches.
  AllReduce all_reduce = {};
};

/// Fills in all that is unset, from the size of the training set. Throws `std::invalid_argument`
/// for values out of range or that contradict each other. Resolving again changes nothing.
TrainOptions resolve(TrainOptions options, const Dataset& train);

/// The network that training with resolved options starts from, with its scalings fitted.
Network initial_network(const TrainOptions& options, const Dataset& train);

std::string_view name(Optimizer optimizer);
std::string_view name(Schedule schedule);

} // namespace simdnn
