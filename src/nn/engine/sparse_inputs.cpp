#include "nn/engine/inputs.hpp"
#include "nn/memory_limit.hpp"
#include "ops/product.hpp"
#include "ops/sparse_index.hpp"
#include "runtime/buffer.hpp"

namespace simdnn::engine {
namespace {

/// An index of the non-zeros, in place of a scaled copy.
///
/// Visited in order, each tile is indexed twice, by row and by column, so that both products
/// gather. Shuffled, each row is indexed alone: a tile is a list of its rows' runs, and the
/// backward product scatters.
template <class T>
class SparseInputs final : public Inputs<T> {
public:
  SparseInputs(runtime::Machine& machine, const Samples<T>& samples, Visit visit)
      : kernels_(machine.kernels<T>()), visit_(visit), cols_(samples.cols()),
        bands_(ops::band_count(cols_)), by_column_(visit.backward && !visit.shuffled),
        runs_per_tile_(ops::runs_needed(visit.tile_rows, cols_) +
                       (by_column_ ? ops::runs_needed(cols_, visit.tile_rows) : 0)) {
    const Index tiles = ops::ceil_div(samples.rows(), visit.tile_rows);
    std::vector<Index> first_quads{0};
    for (Index tile = 0; tile < tiles; ++tile) {
      const Range rows = ops::part(samples.rows(), visit.tile_rows, tile);
      const Index nonzeros = samples.nonzeros(rows);
      first_quads.push_back(first_quads.back() + ops::quads_needed(rows.count, cols_, nonzeros) +
                            (by_column_ ? ops::quads_needed(cols_, rows.count, nonzeros) : 0));
    }
    require_memory(static_cast<double>(first_quads.back()) * sizeof(kernels::Quad<T>) +
                       static_cast<double>(tiles * runs_per_tile_) * sizeof(kernels::Run<T>),
                   "the index of non-zero features");
    quads_ = runtime::Buffer<kernels::Quad<T>>(first_quads.back());
    runs_ = ops::allocate_runs<T>(tiles * runs_per_tile_);
    slot_runs_ = ops::allocate_runs<T>(visit.shuffled ? visit.slots * runs_per_tile_ : 0);

    samples.for_each_tile(
        visit.tile_rows, [&](Range rows, MatrixView<const T> values, int /*thread*/) {
          const Index tile = rows.first / visit.tile_rows;
          index_tile(values, &runs_[tile * runs_per_tile_], quads_.data() + first_quads[tile]);
        });
  }

  void load(const Tile& tile, Range rows) override {
    kernels::Run<T>* slot = &slot_runs_[tile.slot * runs_per_tile_];
    for (Index i = rows.first; i < rows.end(); ++i) {
      const kernels::Run<T>* row = &runs_[tile.rows[i] * bands_];
      for (Index band = 0; band < bands_; ++band) {
        slot[band * tile.rows.size() + i] = row[band];
      }
    }
  }

  void forward(const Tile& tile, Range rows, MatrixView<const T> weights, std::span<const T> bias,
               Activation activation, MatrixView<T> out) const override {
    kernels_.copy(out.rows, out.cols, {bias.data(), 0, 1}, ops::out(out));
    ops::add_sparse_product(kernels_, by_row(tile), rows, weights, out);
    ops::apply_activations(kernels_, out, {.activation = activation});
  }

  void backward(const Tile& tile, Range features, MatrixView<const T> delta, T beta,
                MatrixView<T> gradient) const override {
    if (beta == 0) {
      std::fill_n(gradient.data, gradient.rows * gradient.row_stride, T{0});
    }
    const ops::SparseView<T> x = by_row(tile);
    if (by_column_) {
      const ops::SparseView<T> transposed{x.runs + ops::runs_needed(x.rows, cols_), cols_, x.rows};
      ops::add_sparse_product(kernels_, transposed, features, delta, gradient);
      return;
    }
    const Index width = ops::band_width(cols_);
    for (Index first = 0; first < features.count; first += width) {
      ops::add_sparse_transposed_product(
          kernels_, x, (features.first + first) / width, delta,
          gradient.row_range(first, std::min(width, features.count - first)));
    }
  }

private:
  void index_tile(MatrixView<const T> values, kernels::Run<T>* runs,
                  kernels::Quad<T>* quads) const {
    const Index height = visit_.shuffled ? 1 : values.rows;
    for (Index row = 0; row < values.rows; row += height) {
      quads = ops::build_index(kernels_, values.row_range(row, height), runs + row * bands_, quads);
    }
    if (by_column_) {
      ops::build_index(kernels_, values.transposed(), runs + values.rows * bands_, quads);
    }
  }

  ops::SparseView<T> by_row(const Tile& tile) const {
    return {visit_.shuffled ? &slot_runs_[tile.slot * runs_per_tile_]
                            : &runs_[tile.rows.range.first / visit_.tile_rows * runs_per_tile_],
            tile.rows.size(), cols_};
  }

  const kernels::Table<T>& kernels_;
  Visit visit_;
  Index cols_;
  Index bands_;
  bool by_column_;
  Index runs_per_tile_;
  runtime::Buffer<kernels::Quad<T>> quads_;
  AlignedVector<kernels::Run<T>> runs_;
  AlignedVector<kernels::Run<T>> slot_runs_;
};

} // namespace

template <class T>
std::unique_ptr<Inputs<T>> sparse_inputs(runtime::Machine& machine, const Samples<T>& samples,
                                         Visit visit) {
  return std::make_unique<SparseInputs<T>>(machine, samples, visit);
}

template std::unique_ptr<Inputs<float>> sparse_inputs(runtime::Machine&, const Samples<float>&,
                                                      Visit);
template std::unique_ptr<Inputs<double>> sparse_inputs(runtime::Machine&, const Samples<double>&,
                                                       Visit);

} // namespace simdnn::engine
