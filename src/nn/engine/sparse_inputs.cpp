#include <atomic>
#include <limits>
#include <numeric>
#include <optional>

#include "nn/engine/inputs.hpp"
#include "nn/memory_limit.hpp"
#include "ops/product.hpp"
#include "ops/sparse_index.hpp"
#include "runtime/buffer.hpp"

namespace simdnn::engine {
namespace {

/// Reorders rows so that rows 2i and 2i + 1 have their non-zeros in much the same columns.
template <class T>
void pair_alike_rows(const kernels::Table<T>& kernels, const Samples<T>& samples, Range rows,
                     MatrixView<const T> values, std::span<Index> order) {
  constexpr Index candidates = 24; // More cost preparation time, and find little better.
  const auto values_of = [&](Index place) { return &values(order[place] - rows.first, 0); };
  for (Index first = 0; first + 2 < rows.count; first += 2) {
    Index best = first + 1;
    Index fewest = std::numeric_limits<Index>::max();
    for (Index other = first + 1; other < std::min(first + 1 + candidates, rows.count); ++other) {
      const Index either = kernels.paired_rows.count_columns(
          2, values.cols, {values_of(first), values_of(other) - values_of(first)});
      // The columns that only one of them uses, plus a constant.
      const Index unshared = 2 * either - samples.nonzeros({order[other], 1});
      if (unshared < fewest) {
        fewest = unshared;
        best = other;
      }
    }
    std::swap(order[first + 1], order[best]);
  }
}

/// An index of the non-zeros, in place of a scaled copy.
///
/// For full batches, each tile is indexed twice, by row and by column, so that both products
/// gather; and in pairs where that is faster. For shuffled ones, each row is indexed alone: a tile
/// is a list of its rows' runs, and the backward product scatters.
template <class T>
class SparseInputs final : public Inputs<T> {
public:
  SparseInputs(runtime::Machine& machine, const Samples<T>& samples, Visit visit)
      : kernels_(machine.kernels<T>()), samples_(samples), visit_(visit), cols_(samples.cols()),
        by_row_(kernels_, ops::RunHeight::single,
                visit.shuffled ? ops::Bands::even : ops::Bands::fewest),
        bands_(by_row_.runs(1, cols_)) {
    if (visit.backward && !visit.shuffled) {
      choose_layouts();
    }
    runs_per_tile_ = by_row_.runs(visit.tile_rows, cols_) +
                     (by_column_ ? by_column_->runs(cols_, visit.tile_rows) : 0);
    allocate();
    std::atomic<Index> used = 0;
    samples.for_each_tile(
        visit.tile_rows, [&](Range rows, MatrixView<T> values) { index_tile(rows, values, used); });
  }

  const Index* order() const override { return order_.empty() ? nullptr : order_.data(); }

  void load(const Tile& tile, Range rows) override {
    kernels::Run* slot = &slot_runs_[tile.slot * runs_per_tile_];
    // The rows are anywhere in memory. Asking for all of them first lets the misses overlap.
    for (Index i = rows.first; i < rows.end(); ++i) {
      __builtin_prefetch(&runs_[tile.rows[i] * bands_]);
      __builtin_prefetch(&runs_[(tile.rows[i] + 1) * bands_ - 1]);
    }
    for (Index i = rows.first; i < rows.end(); ++i) {
      const kernels::Run* row = &runs_[tile.rows[i] * bands_];
      // The kernel prefetches each run from an earlier one, which the first band does not have.
      for (Index byte = 0; byte < std::min<Index>(row[bands_ - 1].end - row->begin, 256);
           byte += 64) {
        __builtin_prefetch(row->begin + byte);
      }
      for (Index band = 0; band < bands_; ++band) {
        slot[band * tile.rows.size() + i] = row[band];
      }
    }
  }

  void forward(const Tile& tile, Range rows, MatrixView<const T> weights, std::span<const T> bias,
               Activation activation, MatrixView<T> out) const override {
    kernels_.copy(out.rows, out.cols, {bias.data(), 0, 1}, ops::out(out));
    by_row_.add_product(runs_of(tile), tile.rows.size(), rows, weights, out, 1, !visit_.shuffled);
    ops::apply_activations(kernels_, out, {.activation = activation});
  }

  void backward(const Tile& tile, Range features, MatrixView<const T> delta, T beta,
                MatrixView<T> gradient) const override {
    if (beta == 0) {
      std::fill_n(gradient.data, gradient.rows * gradient.row_stride, T{0});
    }
    const Index rows = tile.rows.size();
    if (by_column_) {
      by_column_->add_product(runs_of(tile) + by_row_.runs(rows, cols_), cols_, features, delta,
                              gradient);
      return;
    }
    const Index width = ops::band_width(cols_, ops::Bands::even);
    for (Index first = 0; first < features.count; first += width) {
      kernels_.sparse_transposed_product({rows,
                                          gradient.cols,
                                          runs_of(tile) + (features.first + first) / width * rows,
                                          ops::in(delta),
                                          {&gradient(first, 0), gradient.row_stride},
                                          1,
                                          false});
    }
  }

private:
  /// Tries pairs on the first tile.
  void choose_layouts() {
    order_.resize(samples_.rows());
    std::ranges::iota(order_, 0);
    const Range rows = ops::part(samples_.rows(), visit_.tile_rows, 0);
    Matrix<T> values(rows.count, cols_);
    samples_.load({nullptr, rows}, values.view());
    reorder(rows, values.view());
    by_row_ = ops::SparseLayout<T>::best_for(kernels_, values);
    by_column_ = ops::SparseLayout<T>::best_for(kernels_, values.view().transposed());
    std::ranges::iota(order_, 0);
    if (by_row_.height() == ops::RunHeight::single) {
      order_ = {};
    }
  }

  void reorder(Range rows, MatrixView<T> values) {
    pair_alike_rows<T>(kernels_, samples_, rows, values,
                       std::span(order_).subspan(rows.first, rows.count));
    samples_.load({order_.data(), rows}, values);
  }

  /// Reserves for the worst case. Pages past what the tiles take are never touched.
  void allocate() {
    const Index tiles = ops::ceil_div(samples_.rows(), visit_.tile_rows);
    Index bytes = 0;
    for (Index tile = 0; tile < tiles; ++tile) {
      const Range rows = ops::part(samples_.rows(), visit_.tile_rows, tile);
      const Index nonzeros = samples_.nonzeros(rows);
      bytes += by_row_.most_bytes(rows.count, cols_, nonzeros) +
               (by_column_ ? by_column_->most_bytes(cols_, rows.count, nonzeros) : 0);
    }
    require_memory(
        static_cast<double>(bytes + tiles * runs_per_tile_ * Index{sizeof(kernels::Run)}),
        "the index of non-zero features");
    memory_ = runtime::Buffer<std::byte>(bytes);
    runs_ = ops::allocate_runs(tiles * runs_per_tile_);
    slot_runs_ = ops::allocate_runs(visit_.shuffled ? visit_.slots * runs_per_tile_ : 0);
  }

  void index_tile(Range rows, MatrixView<T> values, std::atomic<Index>& used) {
    if (!order_.empty()) {
      reorder(rows, values);
    }
    const Index bytes =
        by_row_.bytes(values) + (by_column_ ? by_column_->bytes(values.transposed()) : 0);
    std::byte* memory = memory_.data() + used.fetch_add(bytes);
    kernels::Run* runs = &runs_[rows.first / visit_.tile_rows * runs_per_tile_];
    const Index height = visit_.shuffled ? 1 : rows.count;
    for (Index row = 0; row < rows.count; row += height) {
      memory = by_row_.build(values.row_range(row, height), runs + row * bands_, memory);
    }
    if (by_column_) {
      by_column_->build(values.transposed(), runs + by_row_.runs(rows.count, cols_), memory);
    }
  }

  const kernels::Run* runs_of(const Tile& tile) const {
    return visit_.shuffled ? &slot_runs_[tile.slot * runs_per_tile_]
                           : &runs_[tile.rows.range.first / visit_.tile_rows * runs_per_tile_];
  }

  const kernels::Table<T>& kernels_;
  const Samples<T>& samples_;
  Visit visit_;
  Index cols_;
  ops::SparseLayout<T> by_row_;
  Index bands_;
  std::optional<ops::SparseLayout<T>> by_column_;
  std::vector<Index> order_;
  Index runs_per_tile_ = 0;
  runtime::Buffer<std::byte> memory_;
  AlignedVector<kernels::Run> runs_;
  AlignedVector<kernels::Run> slot_runs_;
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
