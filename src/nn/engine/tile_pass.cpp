#include "nn/engine/tile_pass.hpp"

#include <utility>

#include "nn/memory_limit.hpp"
#include "ops/blocking.hpp"
#include "ops/dropout_key.hpp"

namespace simdnn::engine {

using ops::in;
using ops::out;
using ops::rows_of;
using ops::window;

template <class T>
TilePass<T>::TilePass(const PassSetup<T>& setup, int slot)
    : setup_(setup), kernels_(setup.machine.template kernels<T>()), tile_{slot, {}},
      labels_(setup.visit.tile_rows),
      targets_(setup.visit.tile_rows, setup.samples.targets().cols()),
      weights_(setup.visit.tile_rows) {
  const Index height = setup.visit.tile_rows;
  const bool saves_apart = setup.dropout > 0 || derivative_needs_input(setup.activation);
  Index size = 0;
  for (const LayerLayout& layer : setup.parameters.layers()) {
    size += (saves_apart ? 3 : 2) * height * ops::padded_stride<T>(layer.outputs);
  }
  require_memory(static_cast<double>(size) * sizeof(T) * setup.visit.slots, "the activations");
  memory_.resize(size);

  T* next = memory_.data();
  for (const LayerLayout& layer : setup.parameters.layers()) {
    const auto take = [&] {
      const Index stride = ops::padded_stride<T>(layer.outputs);
      return MatrixView<T>(std::exchange(next, next + height * stride), height, layer.outputs,
                           stride);
    };
    const bool hidden = &layer != &setup.parameters.layers().back();
    const MatrixView<T> output = take();
    layers_.push_back({output, hidden && saves_apart ? take() : output, hidden ? take() : output});
  }
}

template <class T>
void TilePass<T>::begin(RowList rows, std::uint64_t dropout_seed) {
  tile_.rows = rows;
  dropout_seed_ = dropout_seed;
}

template <class T>
void TilePass<T>::load(Range rows) {
  if (setup_.visit.shuffled) {
    setup_.inputs.load(tile_, rows);
  }
}

template <class T>
void TilePass<T>::first_layer(Range rows, const Panel& panel) {
  const Parameters<T>& parameters = setup_.parameters;
  setup_.inputs.forward(tile_, rows, parameters.weights(panel), parameters.bias(panel),
                        fused_activation(0),
                        window(layers_[0].saved, rows, parameters.whole_vectors(panel)));
}

template <class T>
Totals TilePass<T>::upper_layers(Range rows) {
  const Index depth = std::ssize(layers_);
  for (Index layer = 1; layer < depth; ++layer) {
    finish_forward(layer - 1, rows);
    forward(layer, rows);
  }
  const Totals totals = loss(rows);
  for (Index layer = depth - 1; layer > 0 && setup_.visit.backward; --layer) {
    backward(layer, rows);
  }
  return totals;
}

/// The activation that a layer's product applies. One whose derivative needs its input must wait.
template <class T>
Activation TilePass<T>::fused_activation(Index layer) const {
  return is_last(layer) || derivative_needs_input(setup_.activation) ? Activation::identity
                                                                     : setup_.activation;
}

/// In a small layer, rounding the operands costs more than the faster product saves.
template <class T>
bool TilePass<T>::uses_bf16(Index layer) const {
  const LayerLayout& layout = setup_.parameters.layers()[layer];
  return setup_.visit.bf16 && std::min(layout.inputs, layout.outputs) >= 64;
}

/// saved = activation(previous output·W + b)
template <class T>
void TilePass<T>::forward(Index layer, Range rows) {
  const Parameters<T>& parameters = setup_.parameters;
  for (const Panel& panel : parameters.layers()[layer].panels) {
    ops::multiply_tiles<T>(
        setup_.machine, {.a = rows_of(layers_[layer - 1].output, rows),
                         .b = parameters.weights(panel),
                         .c = window(layers_[layer].saved, rows, parameters.whole_vectors(panel)),
                         .options = {.bias = parameters.bias(panel),
                                     .activation = fused_activation(layer),
                                     .bf16 = uses_bf16(layer)}});
  }
}

/// From `saved` to `output`, where they differ.
template <class T>
void TilePass<T>::finish_forward(Index layer, Range rows) {
  MatrixView<T> from = rows_of(layers_[layer].saved, rows);
  const MatrixView<T> to = rows_of(layers_[layer].output, rows);
  if (derivative_needs_input(setup_.activation)) {
    kernels_.activate(setup_.activation, to.rows, to.cols, in(from), nullptr, out(to));
    from = to;
  }
  drop(layer, rows, from, to);
}

template <class T>
void TilePass<T>::drop(Index layer, Range rows, MatrixView<const T> from, MatrixView<T> to) const {
  if (setup_.dropout > 0) {
    const RowList list = tile_.rows.part(rows);
    const bool listed = list.order != nullptr;
    kernels_.dropout(
        setup_.dropout, ops::dropout_key(dropout_seed_ + layer) + (listed ? 0 : list.range.first),
        listed ? list.order + list.range.first : nullptr, to.rows, to.cols, in(from), out(to));
  }
}

template <class T>
Totals TilePass<T>::loss(Range rows) {
  const Samples<T>& samples = setup_.samples;
  const bool weighted = !samples.weights().empty();
  const bool classifies = !samples.labels().empty();
  double weight = weighted ? 0 : static_cast<double>(rows.count);
  for (Index i = rows.first; i < rows.end(); ++i) {
    const Index row = tile_.rows[i];
    if (classifies) {
      labels_[i] = samples.labels()[row];
    }
    for (Index col = 0; col < targets_.cols(); ++col) {
      targets_(i, col) = samples.targets()(row, col);
    }
    if (weighted) {
      weight += weights_[i] = samples.weights()[row];
    }
  }
  const MatrixView<T> outputs = rows_of(layers_.back().output, rows);
  const kernels::LossSum sum = (classifies ? kernels_.cross_entropy : kernels_.squared_error)(
      {rows.count, outputs.cols, in(outputs), &labels_[rows.first],
       in(rows_of(targets_.view(), rows)), weighted ? &weights_[rows.first] : nullptr, 1,
       setup_.visit.backward ? out(outputs) : kernels::Rows<T>{}});
  return {sum.loss, weight, static_cast<double>(sum.hits), static_cast<double>(rows.count)};
}

/// previous delta = (delta·Wᵀ) ⊙ activation'(previous saved)
template <class T>
void TilePass<T>::backward(Index layer, Range rows) {
  const Parameters<T>& parameters = setup_.parameters;
  const LayerBuffers& previous = layers_[layer - 1];
  for (const Panel& panel : parameters.layers()[layer].transposed_panels) {
    const Range cols = parameters.whole_vectors(panel);
    ops::multiply_tiles<T>(setup_.machine, {.a = rows_of(layers_[layer].delta, rows),
                                            .b = parameters.transposed_weights(panel),
                                            .c = window(previous.delta, rows, cols),
                                            .options = {.derivative = setup_.activation,
                                                        .saved = window(previous.saved, rows, cols),
                                                        .bf16 = uses_bf16(layer)}});
  }
  drop(layer - 1, rows, rows_of(previous.delta, rows), rows_of(previous.delta, rows));
}

/// ∂loss/∂W = previous outputᵀ·delta, and ∂loss/∂b = 1ᵀ·delta
template <class T>
void TilePass<T>::add_gradient(const Piece& piece, T beta, T* gradient) const {
  const Range all{0, rows()};
  const Range cols = setup_.parameters.whole_vectors(piece.panel);
  const MatrixView<const T> delta = window(layers_[piece.layer].delta, all, cols);
  const MatrixView<T> sums(gradient, piece.rows.count, cols.count, piece.panel.stride);
  if (piece.is_bias()) {
    ops::sum_rows<T>(setup_.machine, delta, gradient, beta);
  } else if (piece.layer == 0) {
    setup_.inputs.backward(tile_, piece.rows, delta, beta, sums);
  } else {
    ops::multiply_tiles<T>(
        setup_.machine, {.a = window(layers_[piece.layer - 1].output, all, piece.rows).transposed(),
                         .b = delta,
                         .c = sums,
                         .options = {.beta = beta, .bf16 = uses_bf16(piece.layer)}});
  }
}

template class TilePass<float>;
template class TilePass<double>;

} // namespace simdnn::engine
