#pragma once

#include <memory>
#include <vector>

#include "nn/engine/strategy.hpp"
#include "nn/engine/tile_pass.hpp"
#include "runtime/thread_governor.hpp"

namespace simdnn::engine {

struct Batch {
  RowList rows;
  std::uint64_t dropout_seed = 0;
};

/// Receives each piece of a batch's gradient once, while it is still in cache, on any thread. It
/// may change that piece of the parameters.
template <class T>
class GradientSink {
public:
  /// `sums` is the gradient of `totals.loss`, laid out as the piece.
  virtual void take(Index piece, const T* sums, const Totals& totals) = 0;

protected:
  ~GradientSink() = default;
};

enum class Purpose { training, validation };

/// Takes batches of one set through a network, a tile at a time, so that no matrix of all rows by
/// hidden units exists. Its results do not depend on the number of threads.
template <class T>
class Engine {
public:
  /// `batch_rows` below the set's size means shuffled batches. Validation applies no dropout, no
  /// weights and no bf16.
  Engine(runtime::Machine& machine, const Parameters<T>& parameters, const Network& network,
         const Dataset& data, const TrainOptions& options, Index batch_rows, Purpose purpose);

  Index rows() const { return samples_.rows(); }
  Batch whole_set(std::uint64_t dropout_seed = 0) const {
    return {{inputs_->order(), {0, rows()}}, dropout_seed};
  }
  bool skips_zeros() const { return strategy_.skips_zeros; }

  /// Without a sink, computes no gradient.
  Totals run(const Batch& batch, GradientSink<T>* sink = nullptr);

  /// Calls body(piece, thread) for each piece of the parameters, on the engine's threads.
  template <class Body>
  void for_each_piece(const Body& body) const {
    machine_.pool.run(std::ssize(parameters_.pieces()), threads(), body);
  }

private:
  int threads() const { return governor_.threads(); }
  Index count_tiles(const Batch& batch) const {
    const Index rows = batch.rows.size();
    return rows <= strategy_.tile_rows ? 1 : ops::ceil_div(rows, strategy_.tile_rows);
  }
  Totals run_streams(const Batch& batch, Index streams, GradientSink<T>* sink);
  Totals run_stream(const Batch& batch, Range tiles, TilePass<T>& pass, T* gradient);
  Totals run_together(const Batch& batch, GradientSink<T>* sink);
  Totals run_tile(const Batch& batch, Index tile, TilePass<T>& pass, int threads);
  void run_first_layer(TilePass<T>& pass, int threads);
  T* gradient_of(Index stream) { return gradients_.data() + stream * parameters_.size(); }

  runtime::Machine& machine_;
  const Parameters<T>& parameters_;
  Samples<T> samples_;
  Strategy strategy_{};
  runtime::ThreadGovernor governor_;
  bool shuffled_;
  std::unique_ptr<Inputs<T>> inputs_;
  std::vector<TilePass<T>> passes_;
  AlignedVector<T> gradients_;
  /// For each thread, room for the gradient of one piece.
  Matrix<T> piece_gradients_;
  std::vector<Totals> stream_totals_;
};

} // namespace simdnn::engine
