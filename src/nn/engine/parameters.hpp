#pragma once

#include <span>
#include <vector>

#include "ops/shapes.hpp"
#include "simdnn/network.hpp"

namespace simdnn::engine {

using ops::Range;

/// Weights are kept as the products read them, so that a step packs nothing: each layer's
/// inputs × outputs matrix is cut into panels of this many columns.
template <class T>
inline constexpr Index panel_width = kernels::sparse_panel_bytes / sizeof(T);

/// Contiguous rows, each padded with zeros to whole cache lines. One more row holds the bias.
struct Panel {
  Range cols;
  Index rows;
  Index stride;
  Index offset;

  Index bias_offset() const { return offset + rows * stride; }
};

struct LayerLayout {
  Index inputs;
  Index outputs;
  std::vector<Panel> panels;
  /// Of the transpose, which carries errors backwards. The first layer has none.
  std::vector<Panel> transposed_panels;
};

/// Adjacent rows of a panel, or its bias: small enough to stay in L1 from gradient to update.
struct Piece {
  Index layer;
  Panel panel;
  Range rows;

  bool is_bias() const { return rows.first == panel.rows; }
  Index offset() const { return panel.offset + rows.first * panel.stride; }
  Index size() const { return rows.count * panel.stride; }
};

/// A network's parameters as one flat array. Gradients and optimizer state share its layout.
template <class T>
class Parameters {
public:
  Parameters(const kernels::Table<T>& kernels, const Network& network);

  Index size() const { return std::ssize(values_); }
  /// After a change, `refresh` the pieces that it touched.
  T* data() { return values_.data(); }
  const AlignedVector<T>& values() const { return values_; }
  const std::vector<LayerLayout>& layers() const { return layers_; }
  /// Ordered so that equal shares of them match equal shares of each layer's panels.
  const std::vector<Piece>& pieces() const { return pieces_; }

  /// A panel's columns up to a whole vector. The extra ones are zero, and spare the kernels a mask.
  Range whole_vectors(const Panel& panel) const {
    return {panel.cols.first, (panel.cols.count + kernels_.lanes - 1) & -kernels_.lanes};
  }
  MatrixView<const T> weights(const Panel& panel) const { return view(values_, panel); }
  MatrixView<const T> transposed_weights(const Panel& panel) const {
    return view(transposed_, panel);
  }
  std::span<const T> bias(const Panel& panel) const {
    return std::span(values_).subspan(panel.bias_offset(), whole_vectors(panel).count);
  }

  void refresh(const Piece& piece);
  void refresh();

  /// To and from the order of `Network::parameters()`.
  void assign(std::span<const double> listed);
  void list(const T* array, std::span<double> listed) const;

private:
  MatrixView<const T> view(const AlignedVector<T>& array, const Panel& panel) const {
    return {&array[panel.offset], panel.rows, whole_vectors(panel).count, panel.stride};
  }
  template <class Visit>
  void for_each_parameter(const Visit& visit) const;

  const kernels::Table<T>& kernels_;
  std::vector<LayerLayout> layers_;
  std::vector<Piece> pieces_;
  AlignedVector<T> values_;
  AlignedVector<T> transposed_;
};

} // namespace simdnn::engine
