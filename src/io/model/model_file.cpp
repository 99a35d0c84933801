#include "simdnn/io/model_file.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "io/model/layers.hpp"
#include "io/model/metadata.hpp"
#include "io/source.hpp"
#include "simdnn/io/file.hpp"
#include "simdnn/io/limits.hpp"

namespace simdnn::io {
namespace {

void require(bool condition, const std::string& complaint) {
  if (!condition) {
    throw std::invalid_argument(complaint);
  }
}

/// Checked on both ways, so that whatever is saved can be loaded.
void validate(const SavedModel& model) {
  const Network& network = model.network;
  validate(network);
  require(network.parameter_count() <= limits::parameters, "the model has more than the limit of " +
                                                               std::to_string(limits::parameters) +
                                                               " parameters");
  const Encoding& encoding = model.encoding;
  const Index classes = network.task == Task::classify ? network.outputs() : 0;
  require(classes <= limits::classes,
          "the model has more than the limit of " + std::to_string(limits::classes) + " classes");
  require(encoding.classes.empty() || std::ssize(encoding.classes) == classes,
          "the class names do not match the network's outputs");

  Index features = 0;
  for (const InputColumn& input : encoding.inputs) {
    require(input.categorical != input.categories.empty() && std::isfinite(input.fill),
            "the column " + quote(input.name) + " has not been fit");
    features += input.categorical ? std::ssize(input.categories) : 1;
  }
  require(encoding.inputs.empty() || features == network.inputs(),
          "the columns do not match the network's inputs");
  if (const auto& image = model.image) {
    require(image->height > 0 && network.inputs() % image->height == 0 &&
                network.inputs() / image->height == image->width,
            "the image shape does not match the network's inputs");
  }
}

/// A single logit z is the two classes of softmax(0, z).
Layer with_zero_logit(const Layer& layer) {
  Layer wider{Matrix<double>(2, layer.weights.cols()), {0, layer.bias[0]}};
  std::copy_n(&layer.weights(0, 0), layer.weights.cols(), &wider.weights(1, 0));
  return wider;
}

SavedModel import_state_dict(const TensorFile& file, const std::string& name,
                             const ImportOptions& options) {
  SavedModel model{.network = {.layers = read_layers(file, name)}, .imported = true};
  Network& network = model.network;
  if (!options.activation && network.layers.size() > 1) {
    fail(name, "a PyTorch state dict does not record its activation; name it with --activation");
  }
  network.activation = options.activation.value_or(network.activation);
  network.task = options.task.value_or(network.outputs() == 1 ? Task::regress : Task::classify);
  if (network.task == Task::classify && network.outputs() == 1) {
    network.layers.back() = with_zero_logit(network.layers.back());
  }
  const bool has_doubles = std::ranges::any_of(
      file.tensors, [](const auto& entry) { return entry.second.type == "F64"; });
  network.precision = has_doubles ? Precision::f64 : Precision::f32;
  return model;
}

SavedModel read_own(const TensorFile& file, const std::string& name) {
  SavedModel model = read_metadata(file.metadata, name);
  model.network.layers = read_layers(file, name);
  const bool doubles = model.network.precision == Precision::f64;
  for (const auto& [key, tensor] : file.tensors) {
    if (tensor.type == "F64" && !doubles) {
      fail(name, "the tensor " + quote(key) + " is F64, but the model's precision is not f64");
    }
  }
  return model;
}

} // namespace

std::string serialize_model(const SavedModel& model) {
  validate(model);
  return serialize_safetensors(write_metadata(model), name_tensors(model.network.layers),
                               model.network.precision == Precision::f64);
}

SavedModel parse_model(std::string_view bytes, const std::string& name,
                       const ImportOptions& options) {
  SavedModel model = within_memory(name, [&] {
    const TensorFile file = parse_safetensors(bytes, name);
    return is_own(file.metadata) ? read_own(file, name) : import_state_dict(file, name, options);
  });
  try {
    validate(model);
  } catch (const std::invalid_argument& error) {
    fail(name, error.what());
  }
  Encoding& encoding = model.encoding;
  encoding.task = model.network.task;
  if (encoding.task == Task::classify && encoding.classes.empty()) {
    for (Index i = 0; i < model.network.outputs(); ++i) {
      encoding.classes.push_back(std::to_string(i));
    }
  }
  return model;
}

void save_model(const std::filesystem::path& path, const SavedModel& model) {
  write_file(path, serialize_model(model));
}

SavedModel load_model(const std::filesystem::path& path, const ImportOptions& options) {
  const std::string name = name_of(path);
  return within_memory(name,
                       [&] { return parse_model(Source(path).read_all().view(), name, options); });
}

} // namespace simdnn::io
