#include <atomic>

#include "nn/memory_limit.hpp"
#include "nn/model_storage.hpp"
#include "runtime/machine.hpp"
#include "runtime/require.hpp"
#include "simdnn/model.hpp"

namespace simdnn {
namespace {

template <class Value>
bool is_finite(MatrixView<const Value> matrix, Index row) {
  // Without an early exit, the compiler vectorises this.
  int not_finite = 0;
  for (Index col = 0; col < matrix.cols && std::is_floating_point_v<Value>; ++col) {
    not_finite |= matrix(row, col) * 0 != 0 ? 1 : 0;
  }
  return not_finite == 0;
}

bool is_finite(const Features& features, Index row) {
  return std::visit([&](const auto& view) { return is_finite(view, row); }, features);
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
  Matrix<T> workspaces(threads, 2 * storage.half_workspace);
  Matrix<double> outputs(rows.size(), storage.outputs);
  std::atomic<bool> all_finite = true;
  pool.run(ops::ceil_div(rows.size(), storage.tile_rows), threads, [&](Index tile, int thread) {
    const ops::Range range = ops::part(rows.size(), storage.tile_rows, tile);
    storage.finish(storage.last_layer(data.features, rows.part(range), &workspaces(thread, 0)),
                   output, ops::rows_of(outputs.view(), range));
    for (Index i = range.first; i < range.end(); ++i) {
      if (!is_finite(data.features, rows[i]) || !is_finite<double>(outputs, i)) {
        all_finite = false;
      }
    }
  });

  for (Index i = 0; !all_finite && i < rows.size(); ++i) {
    require(is_finite(data.features, rows[i]), "row ", rows[i],
            " has a feature that is not finite");
    require(is_finite<double>(outputs, i), "row ", rows[i],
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
