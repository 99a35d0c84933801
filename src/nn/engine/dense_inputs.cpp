#include "nn/engine/inputs.hpp"
#include "nn/memory_limit.hpp"
#include "ops/blocking.hpp"
#include "runtime/buffer.hpp"

namespace simdnn::engine {
namespace {

/// A matrix that is left uninitialised until its rows are loaded.
template <class T>
class Store {
public:
  Store() = default;
  Store(Index rows, Index cols) : view_(nullptr, rows, cols, stride_for(cols)) {
    require_memory(static_cast<double>(rows) * static_cast<double>(view_.row_stride) * sizeof(T),
                   "the scaled features");
    memory_ = runtime::Buffer<T>(rows * view_.row_stride);
    view_.data = memory_.data();
  }
  const MatrixView<T>& view() const { return view_; }

private:
  static Index stride_for(Index cols) { return cols < 64 ? cols : ops::padded_stride<T>(cols); }

  runtime::Buffer<T> memory_;
  MatrixView<T> view_;
};

/// Holds the whole set if it is visited in order, and otherwise one tile for each slot.
template <class T>
class DenseInputs final : public Inputs<T> {
public:
  DenseInputs(runtime::Machine& machine, const Samples<T>& samples, Visit visit)
      : machine_(machine), samples_(samples), visit_(visit),
        slot_rows_(ops::round_up(visit.tile_rows, 2)) {
    const Index rows = visit.shuffled ? visit.slots * slot_rows_ : samples.rows();
    const Index cols = samples.cols();
    // Going down a column, rows a multiple of 256 bytes apart would crowd a few cache sets.
    const MatrixView<const T> own = samples.in_place();
    if (!visit.shuffled && !visit.bf16 && !own.empty() && own.row_stride * sizeof(T) % 256 != 0) {
      values_ = own;
      return;
    }
    if (visit.shuffled || !visit.bf16) {
      scaled_ = Store<T>(rows, cols);
      values_ = scaled_.view();
    }
    if (visit.bf16) {
      column_pairs_ = Store<T>(rows, ops::ceil_div(cols, 2));
      row_pairs_ = Store<T>(visit.backward ? ops::ceil_div(rows, 2) : 0, cols);
    }
    if (!visit.shuffled) {
      samples.for_each_tile(16, [&](Range range, MatrixView<const T> values) {
        visit.bf16 ? store_pairs(values, range)
                   : ops::copy(machine.kernels<T>(), values, ops::rows_of(scaled_.view(), range));
      });
    }
  }

  void load(const Tile& tile, Range rows) override {
    const Range stored = locate(tile, rows);
    samples_.load(tile.rows.part(rows), ops::rows_of(scaled_.view(), stored));
    if (visit_.bf16) {
      store_pairs(ops::rows_of(values_, stored), stored);
    }
  }

  void forward(const Tile& tile, Range rows, MatrixView<const T> weights, std::span<const T> bias,
               Activation activation, MatrixView<T> out) const override {
    const MatrixView<const T> x = visit_.bf16 ? column_pairs_.view() : values_;
    ops::multiply_tiles<T>(
        machine_, {.a = ops::rows_of(x, locate(tile, rows)),
                   .b = weights,
                   .c = out,
                   .options = {.bias = bias, .activation = activation, .bf16 = visit_.bf16},
                   .a_is_paired = visit_.bf16,
                   .a_is_streamed = !visit_.shuffled});
  }

  void backward(const Tile& tile, Range features, MatrixView<const T> delta, T beta,
                MatrixView<T> gradient) const override {
    const Range rows = locate(tile, {0, tile.rows.size()});
    const MatrixView<const T> x =
        visit_.bf16 ? ops::rows_of(row_pairs_.view(), pairs_of(rows)) : ops::rows_of(values_, rows);
    ops::multiply_tiles<T>(machine_, {.a = ops::cols_of(x, features).transposed(),
                                      .b = delta,
                                      .c = gradient,
                                      .options = {.beta = beta, .bf16 = visit_.bf16},
                                      .a_is_paired = visit_.bf16,
                                      .a_is_streamed = !visit_.shuffled});
  }

private:
  Range locate(const Tile& tile, Range rows) const {
    return {(visit_.shuffled ? tile.slot * slot_rows_ : tile.rows.range.first) + rows.first,
            rows.count};
  }
  static Range pairs_of(Range rows) { return {rows.first / 2, ops::ceil_div(rows.count, 2)}; }

  /// bfloat16 values are paired along the sum, which runs one way forwards and the other backwards.
  void store_pairs(MatrixView<const T> values, Range rows) {
    if constexpr (std::is_same_v<T, float>) {
      const kernels::Bf16Table& bf16 = machine_.target.tables->bf16;
      bf16.pair_columns(values.rows, values.cols, ops::in(values),
                        ops::out(ops::rows_of(column_pairs_.view(), rows)));
      if (visit_.backward) {
        bf16.pair_rows(values.rows, values.cols, ops::in(values),
                       ops::out(ops::rows_of(row_pairs_.view(), pairs_of(rows))));
      }
    }
  }

  runtime::Machine& machine_;
  const Samples<T>& samples_;
  Visit visit_;
  Index slot_rows_;
  MatrixView<const T> values_;
  Store<T> scaled_;
  Store<T> column_pairs_;
  Store<T> row_pairs_;
};

} // namespace

template <class T>
std::unique_ptr<Inputs<T>> dense_inputs(runtime::Machine& machine, const Samples<T>& samples,
                                        Visit visit) {
  return std::make_unique<DenseInputs<T>>(machine, samples, visit);
}

template std::unique_ptr<Inputs<float>> dense_inputs(runtime::Machine&, const Samples<float>&,
                                                     Visit);
template std::unique_ptr<Inputs<double>> dense_inputs(runtime::Machine&, const Samples<double>&,
                                                      Visit);

} // namespace simdnn::engine
