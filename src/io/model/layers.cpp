#include "io/model/layers.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "io/message.hpp"

namespace simdnn::io {
namespace {

/// Sorts as text, but "fc2" before "fc10": each run of digits is led by its length.
std::string natural_key(std::string_view name) {
  constexpr std::string_view digits = "0123456789";
  std::string key;
  while (!name.empty()) {
    const std::string_view number = name.substr(0, name.find_first_not_of(digits));
    if (!number.empty()) {
      key += {'0', static_cast<char>(std::min<std::size_t>(number.size(), 127))};
    }
    const std::string_view part = number.empty() ? name.substr(0, 1) : number;
    key += part;
    name.remove_prefix(part.size());
  }
  return key;
}

struct Linear {
  std::string name;
  const Tensor* weight = nullptr;
  const Tensor* bias = nullptr;
};

std::vector<Linear> find_linears(const TensorFile& file, const std::string& name) {
  std::map<std::string, Linear> modules;
  std::set<std::string> refused;
  for (const auto& [key, tensor] : file.tensors) {
    const std::size_t dot = key.rfind('.');
    const std::string module = dot == std::string::npos ? "" : key.substr(0, dot);
    const std::string part = key.substr(dot + 1);
    Linear& linear = modules[natural_key(key.substr(0, dot + 1))];
    linear.name = module.empty() ? key : module;
    if (part == "weight" && tensor.shape.size() == 2) {
      linear.weight = &tensor;
    } else if (part == "bias" && tensor.shape.size() == 1) {
      linear.bias = &tensor;
    } else {
      refused.insert(linear.name);
    }
  }
  std::vector<Linear> linears;
  for (const auto& [key, linear] : modules) {
    if (linear.weight == nullptr) {
      refused.insert(linear.name);
    }
    linears.push_back(linear);
  }
  if (!refused.empty()) {
    fail(name, "only Linear layers can be loaded, and these are something else: " +
                   list_of(std::vector(refused.begin(), refused.end())));
  }
  if (linears.empty()) {
    fail(name, "it has no layers");
  }
  return linears;
}

std::vector<double> finite_values(const Tensor& tensor, const std::string& where) {
  if (!tensor.is_real()) {
    fail(where, "its type is " + quote(tensor.type) + ", not F32, F64, F16 or BF16");
  }
  std::vector<double> values = tensor.values();
  if (!std::ranges::all_of(values, [](double x) { return std::isfinite(x); })) {
    fail(where, "it has a value that is not finite");
  }
  return values;
}

Layer read_layer(const Linear& linear, const std::string& where) {
  const std::vector<double> weights = finite_values(*linear.weight, where);
  const Index outputs = linear.weight->shape[0];
  if (weights.empty()) {
    fail(where, "it has no weights");
  }
  if (linear.bias != nullptr && linear.bias->shape[0] != outputs) {
    fail(where, "it has " + count_of(outputs, "output") + " but a bias of length " +
                    std::to_string(linear.bias->shape[0]));
  }
  return {Matrix<double>(MatrixView(weights.data(), outputs, linear.weight->shape[1])),
          linear.bias != nullptr ? finite_values(*linear.bias, where)
                                 : std::vector<double>(outputs)};
}

} // namespace

std::vector<NamedValues> name_tensors(const std::vector<Layer>& layers) {
  std::vector<NamedValues> tensors;
  for (std::size_t i = 0; i < layers.size(); ++i) {
    const Matrix<double>& weights = layers[i].weights;
    // In a Sequential the activations take the odd numbers.
    const std::string module = std::to_string(2 * i);
    tensors.push_back({module + ".weight", {weights.rows(), weights.cols()}, weights.values()});
    tensors.push_back({module + ".bias", {weights.rows()}, layers[i].bias});
  }
  return tensors;
}

std::vector<Layer> read_layers(const TensorFile& file, const std::string& name) {
  const std::vector<Linear> linears = find_linears(file, name);
  std::vector<Layer> layers;
  for (std::size_t i = 0; i < linears.size(); ++i) {
    const std::string where = name + ", layer " + quote(linears[i].name);
    layers.push_back(read_layer(linears[i], where));
    if (i > 0 && layers[i].weights.cols() != layers[i - 1].weights.rows()) {
      fail(where, "it takes " + count_of(layers[i].weights.cols(), "input") + ", but " +
                      quote(linears[i - 1].name) + ", which comes before it by name, gives " +
                      std::to_string(layers[i - 1].weights.rows()));
    }
  }
  return layers;
}

} // namespace simdnn::io
