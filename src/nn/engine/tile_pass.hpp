#pragma once

#include <vector>

#include "nn/engine/inputs.hpp"

namespace simdnn::engine {

/// Sums over rows. The loss is weighted.
struct Totals {
  double loss = 0;
  double weight = 0;
  double hits = 0;
  double rows = 0;

  Totals& operator+=(const Totals& other) {
    loss += other.loss;
    weight += other.weight;
    hits += other.hits;
    rows += other.rows;
    return *this;
  }
  /// What turns a weighted sum into a mean. Rows that weigh nothing have no loss and no gradient.
  double to_mean() const { return weight > 0 ? 1 / weight : 0; }
};

/// What all passes of one engine work on.
template <class T>
struct PassSetup {
  runtime::Machine& machine;
  const Parameters<T>& parameters;
  const Samples<T>& samples;
  Inputs<T>& inputs;
  Visit visit;
  Activation activation;
  double dropout;
};

/// One tile of rows on its way forward, through the loss and back, with the activations and errors
/// that it leaves. Calls to one stage for different ranges may run at once.
template <class T>
class TilePass {
public:
  TilePass(const PassSetup<T>& setup, int slot);

  /// A dropout mask depends on `dropout_seed` and on its row's number in the set.
  void begin(RowList rows, std::uint64_t dropout_seed);
  Index rows() const { return tile_.rows.size(); }

  /// The stages, in order.
  void load(Range rows);
  void first_layer(Range rows, const Panel& panel);
  Totals upper_layers(Range rows);
  /// gradient = beta·gradient + this tile's share, for some rows of a panel or for its bias.
  void add_gradient(const Piece& piece, T beta, T* gradient) const;

private:
  /// Each is tile rows × the layer's outputs.
  struct LayerBuffers {
    MatrixView<T> output;
    MatrixView<T> saved; ///< For the derivative. The same as `output`, without GELU or dropout.
    MatrixView<T>
        delta; ///< ∂loss/∂(input of the activation). The last layer's replaces its output.
  };

  bool is_last(Index layer) const { return layer + 1 == std::ssize(layers_); }
  Activation fused_activation(Index layer) const;
  bool uses_bf16(Index layer) const;
  void forward(Index layer, Range rows);
  void finish_forward(Index layer, Range rows);
  void drop(Index layer, Range rows, MatrixView<const T> from, MatrixView<T> to) const;
  Totals loss(Range rows);
  void backward(Index layer, Range rows);

  PassSetup<T> setup_;
  const kernels::Table<T>& kernels_;
  Tile tile_;
  std::uint64_t dropout_seed_ = 0;
  AlignedVector<T> memory_;
  std::vector<LayerBuffers> layers_;
  AlignedVector<std::int32_t> labels_;
  Matrix<T> targets_;
  AlignedVector<T> weights_;
};

} // namespace simdnn::engine
