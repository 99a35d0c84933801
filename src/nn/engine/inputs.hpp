#pragma once

// The first layer's two products, on whichever form of the features makes them fastest.

#include <memory>

#include "nn/engine/parameters.hpp"
#include "nn/engine/samples.hpp"

namespace simdnn::engine {

/// How the rows of a set will be visited.
struct Visit {
  Index tile_rows;
  int slots;     ///< Tiles in hand at once.
  bool shuffled; ///< If not, tiles start at multiples of `tile_rows`, and can be laid out once.
  bool backward;
  bool bf16;
};

/// Rows of the set, and the slot that holds them.
struct Tile {
  int slot;
  RowList rows;
};

template <class T>
class Inputs {
public:
  Inputs() = default;
  Inputs(const Inputs&) = delete;
  Inputs& operator=(const Inputs&) = delete;
  virtual ~Inputs() = default;

  /// The order in which to visit the rows if they are not shuffled. Null: as they are.
  virtual const Index* order() const { return nullptr; }

  /// Brings some rows of a shuffled tile into its slot. `rows` starts at an even row.
  virtual void load(const Tile& tile, Range rows) = 0;
  /// out = activation(x(rows, :)·weights + bias), for one panel of the weights. `rows` starts at an
  /// even row.
  virtual void forward(const Tile& tile, Range rows, MatrixView<const T> weights,
                       std::span<const T> bias, Activation activation, MatrixView<T> out) const = 0;
  /// gradient = beta·gradient + x(:, features)ᵀ·delta, where `features` are whole bands and beta
  /// is 0 or 1.
  virtual void backward(const Tile& tile, Range features, MatrixView<const T> delta, T beta,
                        MatrixView<T> gradient) const = 0;
};

template <class T>
std::unique_ptr<Inputs<T>> dense_inputs(runtime::Machine& machine, const Samples<T>& samples,
                                        Visit visit);
template <class T>
std::unique_ptr<Inputs<T>> sparse_inputs(runtime::Machine& machine, const Samples<T>& samples,
                                         Visit visit);

} // namespace simdnn::engine
