#include "nn/engine/parameters.hpp"

#include <algorithm>
#include <map>

#include "ops/sparse_index.hpp"

namespace simdnn::engine {
namespace {

/// Lays out a rows × cols matrix and its bias row from `offset`, which it advances.
template <class T>
std::vector<Panel> cut_panels(Index rows, Index cols, Index& offset) {
  std::vector<Panel> panels;
  for (Index index = 0; index * panel_width<T> < cols; ++index) {
    const Range range = ops::part(cols, panel_width<T>, index);
    const Index stride = ops::round_up(range.count, ops::elements_in_line<T>);
    panels.push_back({range, rows, stride, offset});
    offset += (rows + 1) * stride;
  }
  return panels;
}

template <class T>
std::vector<Piece> cut_pieces(const std::vector<LayerLayout>& layers) {
  std::multimap<double, Piece> by_position;
  for (Index index = 0; index < std::ssize(layers); ++index) {
    const LayerLayout& layer = layers[index];
    // A first-layer piece is a band of a shuffled sparse index; any other lies in one transposed
    // panel.
    const Index height =
        index == 0 ? ops::band_width(layer.inputs, ops::Bands::even) : panel_width<T>;
    const Index bands = ops::ceil_div(layer.inputs, height);
    const auto count = static_cast<double>((bands + 1) * std::ssize(layer.panels));
    double position = 0.5;
    for (const Panel& panel : layer.panels) {
      for (Index band = 0; band <= bands; ++band) {
        const Range rows =
            band < bands ? ops::part(layer.inputs, height, band) : Range{layer.inputs, 1};
        by_position.emplace(position++ / count, Piece{index, panel, rows});
      }
    }
  }
  std::vector<Piece> pieces;
  pieces.reserve(by_position.size());
  for (const auto& [position, piece] : by_position) {
    pieces.push_back(piece);
  }
  return pieces;
}

} // namespace

template <class T>
Parameters<T>::Parameters(const kernels::Table<T>& kernels, const Network& network)
    : kernels_(kernels) {
  Index size = 0;
  Index transposed_size = 0;
  for (const Layer& layer : network.layers) {
    const Index inputs = layer.weights.cols();
    const Index outputs = layer.weights.rows();
    layers_.push_back({inputs, outputs, cut_panels<T>(inputs, outputs, size),
                       cut_panels<T>(outputs, layers_.empty() ? 0 : inputs, transposed_size)});
  }
  pieces_ = cut_pieces<T>(layers_);
  values_.resize(size);
  transposed_.resize(transposed_size);
  assign(network.parameters());
}

template <class T>
void Parameters<T>::refresh(const Piece& piece) {
  if (piece.layer == 0 || piece.is_bias()) {
    return;
  }
  const Panel& target = layers_[piece.layer].transposed_panels[piece.rows.first / panel_width<T>];
  const Range cols = piece.panel.cols;
  kernels_.copy(cols.count, piece.rows.count, {&values_[piece.offset()], 1, piece.panel.stride},
                {&transposed_[target.offset + cols.first * target.stride], target.stride});
}

template <class T>
void Parameters<T>::refresh() {
  for (const Piece& piece : pieces_) {
    refresh(piece);
  }
}

/// Calls visit(offset here, position in the list).
template <class T>
template <class Visit>
void Parameters<T>::for_each_parameter(const Visit& visit) const {
  Index first = 0;
  for (const LayerLayout& layer : layers_) {
    const Index first_bias = first + layer.inputs * layer.outputs;
    for (const Panel& panel : layer.panels) {
      for (Index col = 0; col < panel.cols.count; ++col) {
        const Index output = panel.cols.first + col;
        for (Index input = 0; input < layer.inputs; ++input) {
          visit(panel.offset + input * panel.stride + col, first + output * layer.inputs + input);
        }
        visit(panel.bias_offset() + col, first_bias + output);
      }
    }
    first = first_bias + layer.outputs;
  }
}

template <class T>
void Parameters<T>::assign(std::span<const double> listed) {
  for_each_parameter(
      [&](Index offset, Index position) { values_[offset] = static_cast<T>(listed[position]); });
  refresh();
}

template <class T>
void Parameters<T>::list(const T* array, std::span<double> listed) const {
  for_each_parameter([&](Index offset, Index position) { listed[position] = array[offset]; });
}

template class Parameters<float>;
template class Parameters<double>;

} // namespace simdnn::engine
