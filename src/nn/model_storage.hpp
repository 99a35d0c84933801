#pragma once

#include <vector>

#include "nn/scaled_rows.hpp"
#include "simdnn/model.hpp"

namespace simdnn {

template <Real T>
struct Model<T>::Storage {
  /// Rows go through all layers this many at a time.
  static constexpr Index tile_rows = 48;

  Storage(const Network& network, const Context& context);

  /// Takes up to `tile_rows` rows through the layers, and returns the last one's values, which lie
  /// in the workspace.
  MatrixView<T> last_layer(const Features& features, RowList rows, T* workspace) const;
  MatrixView<T> last_layer(MatrixView<const T> scaled, T* workspace) const;

  /// Writes `output` from the last layer's values, which it may overwrite.
  template <class Out>
  void finish(MatrixView<T> values, Output output, MatrixView<Out> to) const {
    const bool predicts = output == Output::prediction;
    if (predicts && task == Task::classify) {
      if constexpr (std::is_same_v<Out, T>) {
        kernels.softmax(to.rows, to.cols, ops::in(values), ops::out(to));
        return;
      }
      kernels.softmax(to.rows, to.cols, ops::in(values), ops::out(values));
    }
    const bool unscales = predicts && !target_scaling.empty();
    for (Index row = 0; row < to.rows; ++row) {
      for (Index col = 0; col < to.cols; ++col) {
        const double value = values(row, col);
        to(row, col) = static_cast<Out>(
            unscales ? value / target_scaling.factor[col] + target_scaling.offset[col] : value);
      }
    }
  }

  struct PackedLayer {
    bool by_dots = false;
    AlignedVector<T> weights;
    AlignedVector<T> bias;
    /// Its product, but for the rows. For tiles, zeros pad its columns to whole vectors.
    kernels::Block<T> block{};
  };

  const kernels::Table<T>& kernels;
  Index inputs;
  Index outputs;
  Task task;
  Scaling feature_scaling;
  Scaling target_scaling;
  std::vector<PackedLayer> layers;
  /// The workspace has two halves of this size, which the layers write in turn.
  Index half_workspace = 0;
};

} // namespace simdnn
