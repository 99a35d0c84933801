#include "simdnn/model.hpp"

#include "nn/model_storage.hpp"
#include "ops/arguments.hpp"
#include "ops/product.hpp"
#include "runtime/machine.hpp"
#include "runtime/require.hpp"

namespace simdnn {
namespace {

/// The sum of the two halves of k that `row_product` computes for one row, so that a row gives the
/// same bits in a batch.
template <class T>
void multiply_in_halves(const kernels::Table<T>& kernels, kernels::Block<T> block) {
  kernels::Block<T> first = block;
  first.k = block.k - block.k / 2;
  first.epilogue = {1, 0, nullptr, Activation::identity, Activation::identity, {}};
  kernels.product(first);
  block.k -= first.k;
  block.a.data += first.k * block.a.col_stride;
  block.b.data += first.k * block.b.stride;
  block.epilogue.beta = 1;
  kernels.product(block);
}

const Network& validated(const Network& network) {
  validate(network);
  return network;
}

} // namespace

template <Real T>
Model<T>::Storage::Storage(const Network& network, const Context& context)
    : kernels(context.machine().kernels<T>()), inputs(network.inputs()), outputs(network.outputs()),
      task(network.task), feature_scaling(network.feature_scaling),
      target_scaling(network.target_scaling),
      half_workspace(tile_rows * ops::padded_stride<T>(inputs)) {
  layers.reserve(network.layers.size());
  for (const Layer& layer : network.layers) {
    PackedLayer& packed = layers.emplace_back();
    const Index terms = layer.weights.cols();
    const Index width = std::min(kernels.panel, ops::round_up(layer.weights.rows(), kernels.lanes));
    // A few long dot products beat one long chain of sums in a mostly empty vector.
    packed.by_dots = layer.weights.rows() <= 4 && terms >= 4 * kernels.lanes;
    const Index cols =
        packed.by_dots ? layer.weights.rows() : ops::round_up(layer.weights.rows(), kernels.lanes);
    const Index stride = ops::padded_stride<T>(cols);
    Matrix<T> weights(layer.weights.rows(), terms);
    load_scaled(kernels, layer.weights.view(), {}, {nullptr, {0, weights.rows()}}, weights.view());
    if (packed.by_dots) {
      packed.weights.assign(weights.values().begin(), weights.values().end());
    } else {
      packed.weights.resize(ops::round_up(cols, width) * terms);
      ops::pack_panels(kernels, weights.view().transposed(), width, terms * width,
                       packed.weights.data());
    }
    packed.bias.assign(layer.bias.begin(), layer.bias.end());
    packed.bias.resize(cols);
    const bool hidden = &layer != &network.layers.back();
    packed.block.n = cols;
    packed.block.k = terms;
    packed.block.b = {packed.weights.data(), packed.by_dots ? terms : width};
    packed.block.b_panel_stride = terms * width;
    packed.block.c.stride = stride;
    packed.block.epilogue = ops::epilogue_of<T>(
        {.bias = packed.bias, .activation = hidden ? network.activation : Activation::identity});
    half_workspace = std::max(half_workspace, tile_rows * stride);
  }
}

template <Real T>
MatrixView<T> Model<T>::Storage::last_layer(const Features& features, RowList rows,
                                            T* workspace) const {
  const auto* ready = std::get_if<MatrixView<const T>>(&features);
  if (ready != nullptr && ready->col_stride == 1 && feature_scaling.empty() &&
      rows.order == nullptr) {
    return last_layer(ops::rows_of(*ready, rows.range), workspace);
  }
  const MatrixView<T> scaled(workspace + half_workspace, rows.size(), inputs,
                             ops::padded_stride<T>(inputs));
  load_scaled(kernels, features, feature_scaling, rows, scaled);
  return last_layer(scaled, workspace);
}

template <Real T>
MatrixView<T> Model<T>::Storage::last_layer(MatrixView<const T> scaled, T* workspace) const {
  kernels::Strided<T> values = ops::strided(scaled);
  T* target = workspace;
  T* other = workspace + half_workspace;
  for (const PackedLayer& layer : layers) {
    kernels::Block<T> block = layer.block;
    block.m = scaled.rows;
    block.a = values;
    block.c.data = target;
    if (layer.by_dots) {
      kernels.dot(block);
    } else if (block.m == 1) {
      kernels.row_product(block);
    } else {
      multiply_in_halves(kernels, block);
    }
    values = {target, block.c.stride, 1};
    std::swap(target, other);
  }
  return {other, scaled.rows, outputs, values.row_stride};
}

template <Real T>
Model<T>::Model(const Network& network, const Context& context)
    : storage_(std::make_shared<const Storage>(validated(network), context)) {}

template <Real T>
Index Model<T>::inputs() const {
  return storage_->inputs;
}

template <Real T>
Index Model<T>::outputs() const {
  return storage_->outputs;
}

template <Real T>
Model<T>::Workspace::Workspace(const Model& model) : values_(2 * model.storage_->half_workspace) {}

template <Real T>
T* Model<T>::Workspace::memory_for(const Storage& storage) {
  require(std::ssize(values_) >= 2 * storage.half_workspace,
          "the workspace was made for a smaller model");
  return values_.data();
}

template <Real T>
[[gnu::flatten]] void Model<T>::predict(std::span<const T> features, std::span<T> outputs,
                                        Workspace& workspace, Output output) const {
  const Storage& storage = *storage_;
  require(std::ssize(features) == storage.inputs && std::ssize(outputs) == storage.outputs,
          "the model takes ", storage.inputs, " features and gives ", storage.outputs,
          " outputs, but the arrays hold ", features.size(), " and ", outputs.size());
  const MatrixView<const T> row(features.data(), 1, storage.inputs);
  storage.finish(storage.last_layer(row, {nullptr, {0, 1}}, workspace.memory_for(storage)), output,
                 MatrixView<T>(outputs.data(), 1, storage.outputs));
}

template <Real T>
void Model<T>::predict(const Features& features, MatrixView<T> outputs, Workspace& workspace,
                       Output output) const {
  const Storage& storage = *storage_;
  const ops::Shape given = std::visit([](const auto& view) { return ops::shape(view); }, features);
  require(given.cols == storage.inputs &&
              ops::shape(outputs) == ops::Shape{given.rows, storage.outputs},
          "the model takes ", storage.inputs, " features and gives ", storage.outputs,
          " outputs, but the matrices are ", given, " and ", ops::shape(outputs));
  ops::require_alike("predict", outputs);
  T* memory = workspace.memory_for(storage);
  for (Index tile = 0; tile * Storage::tile_rows < given.rows; ++tile) {
    const ops::Range rows = ops::part(given.rows, Storage::tile_rows, tile);
    storage.finish(storage.last_layer(features, {nullptr, rows}, memory), output,
                   ops::rows_of(outputs, rows));
  }
}

template class Model<float>;
template class Model<double>;

} // namespace simdnn
