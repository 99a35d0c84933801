#include <atomic>
#include <bit>

#include "nn/memory_limit.hpp"
#include "nn/model_storage.hpp"
#include "runtime/machine.hpp"
#include "runtime/require.hpp"
#include "simdnn/model.hpp"

namespace simdnn {
namespace {

template <class Value>
bool is_finite(MatrixView<const Value> matrix, RowList rows) {
  if constexpr (std::is_floating_point_v<Value>) {
    // Adjacent rows without gaps are one long row.
    if (rows.order == nullptr && matrix.row_stride == matrix.cols * matrix.col_stride) {
      matrix = {&matrix(rows[0], 0), 1, rows.size() * matrix.cols, 0, matrix.col_stride};
      rows = {nullptr, {0, 1}};
    }
    // On integers, and without an early exit, so that the compiler vectorises this.
    using Bits = std::conditional_t<sizeof(Value) == 4, std::uint32_t, std::uint64_t>;
    Bits found = 0;
    for (Index i = 0; i < rows.size(); ++i) {
      for (Index col = 0; col < matrix.cols; ++col) {
        found |= std::bit_cast<Bits>(matrix(rows[i], col) * 0);
      }
    }
    return std::bit_cast<Value>(found) == 0;
  }
  return true;
}

bool is_finite(const Features& features, RowList rows) {
  return std::visit([&](const auto& view) { return is_finite(view, rows); }, features);
}

template <class T>
Matrix<double> predict_in(const Network& network, const Dataset& data, Output output,
                          const Context& context) {
  const Model<T> model(network, context);
  const auto& storage = model.storage();
  const RowList rows = source_rows(data);
  require(data.cols() == storage.inputs, "the network takes ", storage.inputs,
          " features, but the data has ", data.cols());
  require_memory(static_cast<double>(rows.size()) * static_cast<double>(storage.outputs) *
                     sizeof(double),
                 "the predictions");

  runtime::ThreadPool& pool = context.machine().pool;
  const int threads = pool.threads_for(static_cast<double>(rows.size()) *
                                       static_cast<double>(network.parameter_count()) / 16);
  Matrix<T> workspaces(threads, 2 * storage.half_workspace + ops::gap_between_threads<T>);
  auto outputs = Matrix<double>::for_overwrite(rows.size(), storage.outputs);
  std::atomic<bool> all_finite = true;
  pool.run(ops::ceil_div(rows.size(), storage.tile_rows), threads, [&](Index tile, int thread) {
    const ops::Range range = ops::part(rows.size(), storage.tile_rows, tile);
    storage.finish(storage.last_layer(data.features, rows.part(range), &workspaces(thread, 0)),
                   output, ops::rows_of(outputs.view(), range));
    if (!is_finite(data.features, rows.part(range)) ||
        !is_finite<double>(outputs, {nullptr, range})) {
      all_finite = false;
    }
  });

  for (Index i = 0; !all_finite && i < rows.size(); ++i) {
    require(is_finite(data.features, rows.part({i, 1})), "row ", rows[i],
            " has a feature that is not finite");
    require(is_finite<double>(outputs, {nullptr, {i, 1}}), "row ", rows[i],
            " has features so large that the network's output is not finite");
  }
  return outputs;
}

} // namespace

Matrix<double> predict(const Network& network, const Dataset& data, Output output,
                       const Context& context) {
  validate(data);
  return (network.precision == Precision::f64 ? predict_in<double>
                                              : predict_in<float>)(network, data, output, context);
}

} // namespace simdnn
