#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "simdnn/activation.hpp"
#include "simdnn/dataset.hpp"
#include "simdnn/matrix.hpp"
#include "simdnn/scaling.hpp"

namespace simdnn {

/// `bf16` trains with bfloat16 products, and float sums and weights; it predicts in float.
enum class Precision { f32, f64, bf16 };

/// As PyTorch's `Linear`.
struct Layer {
  Matrix<double> weights; ///< outputs × inputs
  std::vector<double> bias;

  bool operator==(const Layer&) const = default;
};

/// A multilayer perceptron as plain values: what training yields, a file holds and a `Model` is
/// built from. Values are kept in double, which holds every float exactly.
struct Network {
  std::vector<Layer> layers = {};
  /// Follows every layer but the last.
  Activation activation = Activation::relu;
  Task task = Task::classify;
  Precision precision = Precision::f32;
  Scaling feature_scaling = {};
  /// For regression: the last layer gives scaled targets, and prediction undoes this.
  Scaling target_scaling = {};

  Index inputs() const { return layers.front().weights.cols(); }
  Index outputs() const { return layers.back().weights.rows(); }
  Index parameter_count() const;
  /// Layer by layer: the weights row by row, then the bias.
  std::vector<double> parameters() const;
  void set_parameters(std::span<const double> values);

  bool operator==(const Network&) const = default;
};

/// Throws `std::invalid_argument` unless there are layers, their sizes chain, the scalings fit
/// them and every value is finite.
void validate(const Network& network);

/// Weights are drawn from a normal distribution; biases start at 0.
struct Init {
  enum class Kind {
    xavier, ///< Variance 1 / inputs.
    he,     ///< Variance 2 / inputs.
    normal, ///< Deviation `deviation`.
  };
  Kind kind = Kind::xavier;
  double deviation = 0.01;
};

/// `sizes` runs from the inputs to the outputs.
std::vector<Layer> random_layers(std::span<const Index> sizes, Init init, std::uint64_t seed);

/// The names that the command line and model files use.
std::string_view name(Activation activation);
std::string_view name(Task task);
std::string_view name(Precision precision);

} // namespace simdnn
