#include "io/model/metadata.hpp"

#include <stdexcept>

#include "io/model/json.hpp"

namespace simdnn::io {
namespace {

constexpr const char* version_key = "simdnn_format";
constexpr const char* current_version = "1";

Json table_json(const Encoding& encoding) {
  Json inputs = Json::array();
  for (const InputColumn& input : encoding.inputs) {
    inputs.push_back(input.categorical
                         ? Json{{"name", input.name}, {"categories", input.categories}}
                         : Json{{"name", input.name}, {"fill", input.fill}});
  }
  return {{"inputs", inputs},
          {"label", encoding.label},
          {"weight", encoding.weight},
          {"columns", encoding.columns},
          {"header", encoding.has_header},
          {"missing", encoding.missing},
          {"exact_text", encoding.exact_text}};
}

void read_table_json(const Json& json, Encoding& encoding) {
  for (const Json& entry : json.at("inputs")) {
    InputColumn& input = encoding.inputs.emplace_back();
    entry.at("name").get_to(input.name);
    input.categorical = entry.contains("categories");
    if (input.categorical) {
      entry.at("categories").get_to(input.categories);
    } else {
      entry.at("fill").get_to(input.fill);
    }
  }
  json.at("label").get_to(encoding.label);
  json.at("weight").get_to(encoding.weight);
  json.at("columns").get_to(encoding.columns);
  json.at("header").get_to(encoding.has_header);
  json.at("missing").get_to(encoding.missing);
  json.at("exact_text").get_to(encoding.exact_text);
}

void write_scaling(Metadata& metadata, const std::string& key, const Scaling& scaling) {
  if (!scaling.empty()) {
    metadata[key] = Json{{"offset", scaling.offset}, {"factor", scaling.factor}}.dump();
  }
}

class Reader {
public:
  Reader(const Metadata& metadata, const std::string& file) : metadata_(metadata), file_(file) {}

  std::string text(const std::string& key) const {
    return metadata_.contains(key) ? metadata_.at(key) : "";
  }

  std::optional<Json> json(const std::string& key) const {
    return metadata_.contains(key) ? std::optional(parse_json(text(key), file_)) : std::nullopt;
  }

  template <class Enum>
  Enum choice(const std::string& key, std::initializer_list<Enum> values) const {
    for (const Enum value : values) {
      if (name(value) == text(key)) {
        return value;
      }
    }
    fail(file_, "its " + key + " " + quote(text(key)) + " is unknown");
  }

  Scaling scaling(const std::string& key) const {
    Scaling scaling;
    if (const auto found = json(key)) {
      found->at("offset").get_to(scaling.offset);
      found->at("factor").get_to(scaling.factor);
    }
    return scaling;
  }

private:
  const Metadata& metadata_;
  const std::string& file_;
};

} // namespace

Metadata write_metadata(const SavedModel& model) try {
  const Network& network = model.network;
  Metadata metadata = {{version_key, current_version},
                       {"activation", std::string(name(network.activation))},
                       {"task", std::string(name(network.task))},
                       {"precision", std::string(name(network.precision))}};
  write_scaling(metadata, "feature_scaling", network.feature_scaling);
  write_scaling(metadata, "target_scaling", network.target_scaling);
  if (!model.encoding.classes.empty()) {
    metadata["classes"] = Json(model.encoding.classes).dump();
  }
  if (!model.encoding.inputs.empty()) {
    metadata["table"] = table_json(model.encoding).dump();
  }
  if (model.image) {
    metadata["image"] = Json{{"height", model.image->height}, {"width", model.image->width}}.dump();
  }
  if (!model.fingerprint.empty()) {
    metadata["fingerprint"] = model.fingerprint;
  }
  return metadata;
} catch (const Json::type_error&) {
  throw std::invalid_argument("the model's column and class names must be UTF-8");
}

bool is_own(const Metadata& metadata) {
  return metadata.contains(version_key);
}

SavedModel read_metadata(const Metadata& metadata, const std::string& name) {
  const Reader reader(metadata, name);
  if (reader.text(version_key) != current_version) {
    fail(name, "it has format version " + quote(reader.text(version_key)) +
                   ", and this release reads version " + current_version +
                   "; a newer simdnn can read it");
  }
  return checking_json(name, [&] {
    SavedModel model;
    Network& network = model.network;
    using enum Activation;
    network.activation = reader.choice("activation", {identity, sigmoid, tanh, relu, gelu});
    network.task = reader.choice("task", {Task::classify, Task::regress});
    network.precision =
        reader.choice("precision", {Precision::f32, Precision::f64, Precision::bf16});
    network.feature_scaling = reader.scaling("feature_scaling");
    network.target_scaling = reader.scaling("target_scaling");
    if (const auto classes = reader.json("classes")) {
      classes->get_to(model.encoding.classes);
    }
    if (const auto table = reader.json("table")) {
      read_table_json(*table, model.encoding);
    }
    if (const auto image = reader.json("image")) {
      model.image = {to_size(image->at("height"), name), to_size(image->at("width"), name)};
    }
    model.fingerprint = reader.text("fingerprint");
    return model;
  });
}

} // namespace simdnn::io
