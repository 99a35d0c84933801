#pragma once

#include <vector>

#include "nn/scaled_rows.hpp"
#include "runtime/machine.hpp"
#include "simdnn/train_options.hpp"

namespace simdnn::engine {

/// A set as training reads it. Rows are numbered within the set. Features stay where they are, in
/// their own type, and are scaled as they are loaded.
template <class T>
class Samples {
public:
  /// Throws for a feature that is not finite in T once it is scaled.
  Samples(runtime::Machine& machine, const Dataset& data, const Network& network);

  /// Gives the rows the set's weights, and with `balance_classes` their classes' too.
  void weigh(const TrainOptions& options);

  Index rows() const { return std::ssize(nonzeros_); }
  Index cols() const { return data_.cols(); }
  Index nonzeros(ops::Range rows) const;

  /// One of these two is empty.
  const std::vector<std::int32_t>& labels() const { return labels_; }
  const Matrix<T>& targets() const { return targets_; }
  /// Empty if all rows weigh the same.
  const std::vector<T>& weights() const { return weights_; }

  void load(RowList rows, MatrixView<T> to) const;
  /// The features themselves, if they need no scaling, conversion or selection; otherwise empty.
  MatrixView<const T> in_place() const;

  /// Loads the set a tile at a time, on all threads, and calls visit(rows, values), which may
  /// overwrite the values.
  template <class Visit>
  void for_each_tile(Index tile_rows, const Visit& visit) const {
    const Index tiles = ops::ceil_div(rows(), tile_rows);
    const auto threads = static_cast<int>(std::min<Index>(
        tiles, machine_.pool.threads_for(static_cast<double>(rows() * cols()) / 16)));
    const Index stride = ops::padded_stride<T>(cols());
    const Index height = std::min(tile_rows, rows());
    Matrix<T> buffers(threads * height, stride);
    machine_.pool.run(tiles, threads, [&](Index tile, int thread) {
      const ops::Range range = ops::part(rows(), tile_rows, tile);
      const MatrixView<T> values(&buffers(thread * height, 0), range.count, cols(), stride);
      load({nullptr, range}, values);
      visit(range, values);
    });
  }

private:
  void survey();

  runtime::Machine& machine_;
  Dataset data_;
  Scaling scaling_;
  std::vector<Index> nonzeros_;
  std::vector<std::int32_t> labels_;
  Matrix<T> targets_;
  std::vector<T> weights_;
};

} // namespace simdnn::engine
