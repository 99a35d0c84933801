#include "simdnn/loss.hpp"

#include <cmath>

#include "ops/arguments.hpp"
#include "ops/row_chunks.hpp"
#include "runtime/scratch.hpp"

namespace simdnn {
namespace {

template <class T>
struct LossArguments {
  const char* operation;
  MatrixView<const T> outputs;
  std::span<const std::int32_t> labels;
  MatrixView<const T> targets;
  MatrixView<T> gradient;
  std::span<const T> weights;
};

template <class T>
double total_weight(const LossArguments<T>& arguments) {
  const Index rows = arguments.outputs.rows;
  if (arguments.weights.empty()) {
    return static_cast<double>(rows);
  }
  ops::require_length(arguments.operation, "row_weights", arguments.weights.size(),
                      ops::shape(arguments.outputs), rows);
  double total = 0;
  for (Index row = 0; row < rows; ++row) {
    const T weight = arguments.weights[row];
    require(weight >= 0 && std::isfinite(weight), arguments.operation, ": row ", row,
            " has the weight ", weight, ", which is negative or not finite");
    total += weight;
  }
  return total;
}

template <class T, class Kernel>
Loss mean_loss(Kernel kernels::Table<T>::* kernel, const LossArguments<T>& arguments,
               const Context& context) {
  const MatrixView<const T>& outputs = arguments.outputs;
  ops::require_alike(arguments.operation, outputs);
  if (!arguments.gradient.empty()) {
    ops::require_alike(arguments.operation, outputs, arguments.gradient);
  }
  const double weight = total_weight(arguments);
  const double scale = weight > 0 ? 1 / weight : 0;

  const ops::RowChunks chunks(outputs.rows, outputs.cols);
  auto* sums = reinterpret_cast<kernels::LossSum*>(
      runtime::partial_sums(chunks.count() * Index{sizeof(kernels::LossSum)}));
  runtime::Machine& machine = context.machine();
  chunks.run(machine, ops::exp_element, [&](Index chunk, ops::Range rows) {
    const auto from_first_row = [&]<class Element>(const MatrixView<Element>& view) {
      return kernels::Rows<Element>{view.empty() ? nullptr : &view(rows.first, 0), view.row_stride};
    };
    sums[chunk] = (machine.kernels<T>().*
                   kernel)({rows.count, outputs.cols, from_first_row(outputs),
                            arguments.labels.empty() ? nullptr : &arguments.labels[rows.first],
                            from_first_row(arguments.targets),
                            arguments.weights.empty() ? nullptr : &arguments.weights[rows.first],
                            static_cast<T>(scale), from_first_row(arguments.gradient)});
  });

  Loss total;
  for (const kernels::LossSum& sum : std::span(sums, chunks.count())) {
    total.mean += sum.loss;
    total.hits += sum.hits;
  }
  total.mean = weight > 0 ? total.mean / weight : 0;
  return total;
}

void require_labels(std::span<const std::int32_t> labels, Index classes) {
  // Without an early exit, the compiler vectorises this. Negative labels wrap round to huge ones.
  const auto limit = static_cast<std::uint32_t>(std::clamp<Index>(classes, 0, INT32_MAX));
  unsigned any_outside = 0;
  for (const std::int32_t label : labels) {
    any_outside |= static_cast<std::uint32_t>(label) >= limit ? 1U : 0U;
  }
  for (std::size_t row = 0; any_outside != 0 && row < labels.size(); ++row) {
    require(labels[row] >= 0 && labels[row] < classes, "softmax_cross_entropy: row ", row,
            " has the label ", labels[row], ", outside [0, ", classes, ")");
  }
}

} // namespace

template <Real T>
Loss softmax_cross_entropy(Input<T> logits, std::span<const std::int32_t> labels,
                           MatrixView<T> gradient, InputSpan<T> row_weights,
                           const Context& context) {
  constexpr const char* operation = "softmax_cross_entropy";
  ops::require_length(operation, "labels", labels.size(), ops::shape(logits), logits.rows);
  require_labels(labels, logits.cols);
  return mean_loss<T>(&kernels::Table<T>::cross_entropy,
                      {operation, logits, labels, {}, gradient, row_weights}, context);
}

template <Real T>
Loss softmax_cross_entropy(Input<T> logits, Input<T> targets, MatrixView<T> gradient,
                           InputSpan<T> row_weights, const Context& context) {
  constexpr const char* operation = "softmax_cross_entropy";
  ops::require_alike(operation, logits, targets);
  return mean_loss<T>(&kernels::Table<T>::soft_cross_entropy,
                      {operation, logits, {}, targets, gradient, row_weights}, context);
}

template <Real T>
Loss squared_error(Input<T> predictions, Input<T> targets, MatrixView<T> gradient,
                   InputSpan<T> row_weights, const Context& context) {
  constexpr const char* operation = "squared_error";
  ops::require_alike(operation, predictions, targets);
  return mean_loss<T>(&kernels::Table<T>::squared_error,
                      {operation, predictions, {}, targets, gradient, row_weights}, context);
}

#define SIMDNN_INSTANTIATE(T)                                                                      \
  template Loss softmax_cross_entropy<T>(Input<T>, std::span<const std::int32_t>, MatrixView<T>,   \
                                         InputSpan<T>, const Context&);                            \
  template Loss softmax_cross_entropy<T>(Input<T>, Input<T>, MatrixView<T>, InputSpan<T>,          \
                                         const Context&);                                          \
  template Loss squared_error<T>(Input<T>, Input<T>, MatrixView<T>, InputSpan<T>, const Context&);
SIMDNN_INSTANTIATE(float)
SIMDNN_INSTANTIATE(double)
#undef SIMDNN_INSTANTIATE

} // namespace simdnn
