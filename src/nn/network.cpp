#include "simdnn/network.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "runtime/require.hpp"
#include "simdnn/random.hpp"

namespace simdnn {
namespace {

bool all_finite(std::span<const double> values) {
  return std::ranges::all_of(values, [](double x) { return std::isfinite(x); });
}

void validate_scaling(const Scaling& scaling, Index cols, const char* what) {
  if (scaling.offset.empty() && scaling.factor.empty()) {
    return;
  }
  require(std::ssize(scaling.offset) == cols && std::ssize(scaling.factor) == cols, "the ", what,
          " scaling has ", scaling.offset.size(), " offsets and ", scaling.factor.size(),
          " factors for ", cols, " columns");
  require(all_finite(scaling.offset) && all_finite(scaling.factor), "the ", what,
          " scaling has a value that is not finite");
}

double deviation_for(Init init, Index inputs) {
  if (init.kind == Init::Kind::normal) {
    return init.deviation;
  }
  return std::sqrt((init.kind == Init::Kind::he ? 2.0 : 1.0) / static_cast<double>(inputs));
}

} // namespace

Index Network::parameter_count() const {
  Index count = 0;
  for (const Layer& layer : layers) {
    count += std::ssize(layer.weights.values()) + std::ssize(layer.bias);
  }
  return count;
}

std::vector<double> Network::parameters() const {
  std::vector<double> values;
  values.reserve(parameter_count());
  for (const Layer& layer : layers) {
    values.append_range(layer.weights.values());
    values.append_range(layer.bias);
  }
  return values;
}

void Network::set_parameters(std::span<const double> values) {
  require(std::ssize(values) == parameter_count(), "the network has ", parameter_count(),
          " parameters, not ", values.size());
  for (Layer& layer : layers) {
    for (const std::span<double> tensor : {layer.weights.values(), std::span(layer.bias)}) {
      std::copy_n(values.begin(), tensor.size(), tensor.begin());
      values = values.subspan(tensor.size());
    }
  }
}

void validate(const Network& network) {
  require(!network.layers.empty(), "the network has no layers");
  Index inputs = network.inputs();
  Index number = 0;
  for (const Layer& layer : network.layers) {
    ++number;
    require(!layer.weights.view().empty(), "layer ", number, " has no weights");
    require(layer.weights.cols() == inputs, "layer ", number, " takes ", layer.weights.cols(),
            " inputs, but the layer before it gives ", inputs);
    require(std::ssize(layer.bias) == layer.weights.rows(), "layer ", number, " has ",
            layer.weights.rows(), " outputs but ", layer.bias.size(), " biases");
    require(all_finite(layer.weights.values()) && all_finite(layer.bias), "layer ", number,
            " has a value that is not finite");
    inputs = layer.weights.rows();
  }
  validate_scaling(network.feature_scaling, network.inputs(), "feature");
  validate_scaling(network.target_scaling, network.outputs(), "target");
  const std::vector<double>& factors = network.target_scaling.factor;
  require(factors.empty() || network.task == Task::regress, "a classifier has no target scaling");
  require(!std::ranges::contains(factors, 0.0),
          "the target scaling has a factor of 0, which cannot be undone");
}

std::vector<Layer> random_layers(std::span<const Index> sizes, Init init, std::uint64_t seed) {
  constexpr double largest_deviation = 1e30; // Every draw must fit in a float.
  require(sizes.size() >= 2 && std::ranges::min(sizes) > 0,
          "a network needs at least an input size and an output size, and all sizes positive");
  require(init.deviation >= 0 && init.deviation <= largest_deviation, "the initial deviation is ",
          init.deviation, "; it must be from 0 to ", largest_deviation);
  Random random(seed, Random::Stream::initialisation);
  std::vector<Layer> layers;
  for (std::size_t i = 1; i < sizes.size(); ++i) {
    Layer layer{Matrix<double>(sizes[i], sizes[i - 1]), std::vector<double>(sizes[i])};
    const double deviation = deviation_for(init, sizes[i - 1]);
    for (double& weight : layer.weights.values()) {
      // Rounded, so that every precision starts from the same weights.
      weight = static_cast<float>(deviation * random.normal());
    }
    layers.push_back(std::move(layer));
  }
  return layers;
}

std::string_view name(Activation activation) {
  constexpr std::array names{"identity", "sigmoid", "tanh", "relu", "gelu"};
  return names.at(std::to_underlying(activation));
}

std::string_view name(Task task) {
  return task == Task::classify ? "classify" : "regress";
}

std::string_view name(Precision precision) {
  constexpr std::array names{"f32", "f64", "bf16"};
  return names.at(static_cast<std::size_t>(precision));
}

} // namespace simdnn
