#include "nn/reference_network.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "support/reference.hpp"

namespace simdnn::test::reference {
namespace {

template <class T>
Matrix<double> scaled_rows(MatrixView<const T> raw, const Scaling& scaling, const Dataset& data) {
  Matrix<double> result(data.rows(), raw.cols);
  for (Index row = 0; row < result.rows(); ++row) {
    for (Index col = 0; col < raw.cols; ++col) {
      const double value = raw(data.source_row(row), col);
      result(row, col) =
          scaling.empty() ? value : (value - scaling.offset[col]) * scaling.factor[col];
    }
  }
  return result;
}

/// Each layer's inputs, and its sums before the activation.
struct Trace {
  std::vector<Matrix<double>> inputs;
  std::vector<Matrix<double>> sums;
};

Trace trace(const Network& network, const Dataset& data) {
  Trace result;
  Matrix<double> x = std::visit(
      [&](auto raw) { return scaled_rows(raw, network.feature_scaling, data); }, data.features);
  for (const Layer& layer : network.layers) {
    result.inputs.push_back(x);
    x = product(x, layer.weights.view().transposed());
    for (std::size_t i = 0; i < x.values().size(); ++i) {
      x.values()[i] += layer.bias[i % layer.bias.size()];
    }
    result.sums.push_back(x);
    for (double& value : x.values()) {
      value = activate(network.activation, value);
    }
  }
  return result;
}

/// They sum to 1.
std::vector<double> row_shares(const Dataset& data, bool balance_classes) {
  std::map<std::int32_t, double> class_rows;
  for (Index row = 0; balance_classes && row < data.rows(); ++row) {
    ++class_rows[data.labels[data.source_row(row)]];
  }
  std::vector<double> shares;
  for (Index row = 0; row < data.rows(); ++row) {
    const Index source = data.source_row(row);
    shares.push_back((data.weights.empty() ? 1 : data.weights[source]) /
                     (balance_classes ? class_rows[data.labels[source]] : 1));
  }
  const double total = std::ranges::fold_left(shares, 0.0, std::plus());
  for (double& share : shares) {
    share /= total;
  }
  return shares;
}

/// Returns the loss, and replaces the outputs with its gradient.
double output_loss(Matrix<double>& outputs, const Network& network, const Dataset& data,
                   const std::vector<double>& shares) {
  const Matrix<double> logarithms = log_softmax(outputs);
  const Matrix<double> targets = scaled_rows(data.targets, network.target_scaling, data);
  const auto cols = static_cast<double>(outputs.cols());
  double loss = 0;
  for (Index row = 0; row < outputs.rows(); ++row) {
    for (Index col = 0; col < outputs.cols(); ++col) {
      if (network.task == Task::regress) {
        const double error = outputs(row, col) - targets(row, col);
        loss += shares[row] * error * error / cols;
        outputs(row, col) = shares[row] * 2 * error / cols;
      } else {
        const double truth = data.labels[data.source_row(row)] == col ? 1 : 0;
        loss -= shares[row] * truth * logarithms(row, col);
        outputs(row, col) = shares[row] * (std::exp(logarithms(row, col)) - truth);
      }
    }
  }
  return loss;
}

} // namespace

Matrix<double> forward(const Network& network, const Dataset& data) {
  return trace(network, data).sums.back();
}

LossAndGradient backpropagate(const Network& network, const Dataset& data,
                              const TrainOptions& options) {
  const Trace seen = trace(network, data);
  Matrix<double> delta = seen.sums.back();
  double loss = output_loss(delta, network, data, row_shares(data, options.balance_classes));
  Network gradient = network;
  for (std::size_t depth = network.layers.size(); depth-- > 0;) {
    const Matrix<double>& weights = network.layers[depth].weights;
    Layer& slopes = gradient.layers[depth];
    slopes.weights = product(delta.view().transposed(), seen.inputs[depth]);
    for (std::size_t i = 0; i < weights.values().size(); ++i) {
      loss += options.l2 * weights.values()[i] * weights.values()[i];
      slopes.weights.values()[i] += 2 * options.l2 * weights.values()[i];
    }
    const Matrix<double> sums = product(Matrix<double>(1, delta.rows(), 1), delta);
    slopes.bias.assign(sums.values().begin(), sums.values().end());
    if (depth > 0) {
      delta = product(delta, weights);
      const Matrix<double>& saved =
          derivative_needs_input(network.activation) ? seen.sums[depth - 1] : seen.inputs[depth];
      for (std::size_t i = 0; i < saved.values().size(); ++i) {
        delta.values()[i] *= derivative(network.activation, saved.values()[i]);
      }
    }
  }
  return {loss, gradient.parameters()};
}

} // namespace simdnn::test::reference
