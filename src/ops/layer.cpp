#include "simdnn/layer.hpp"

#include "ops/arguments.hpp"
#include "ops/dropout_key.hpp"
#include "ops/product.hpp"
#include "ops/row_chunks.hpp"

namespace simdnn {
namespace {

using ops::in;
using ops::out;
using ops::Range;
using ops::rows_of;

/// Checks x and y, and calls body(kernels, rows, x's rows, y's rows) for each chunk.
template <class T, class Body>
void map_rows(const char* operation, Input<T> x, MatrixView<T> y, const Context& context,
              double cycles_per_element, const Body& body) {
  ops::require_alike(operation, x, y);
  runtime::Machine& machine = context.machine();
  ops::RowChunks(x.rows, x.cols).run(machine, cycles_per_element, [&](Index /*chunk*/, Range rows) {
    body(machine.kernels<T>(), rows, in(rows_of(x, rows)), out(rows_of(y, rows)));
  });
}

template <class T, class Kernel>
void map_rows(const char* operation, Kernel kernels::Table<T>::* kernel, Input<T> x,
              MatrixView<T> y, const Context& context) {
  map_rows(operation, x, y, context, ops::exp_element,
           [&](const auto& kernels, Range rows, auto from, auto to) {
             (kernels.*kernel)(rows.count, x.cols, from, to);
           });
}

} // namespace

template <Real T>
void bias_activation(Input<T> x, InputSpan<T> bias, Activation activation, MatrixView<T> y,
                     const Context& context) {
  if (!bias.empty()) {
    ops::require_length("bias_activation", "the bias", bias.size(), ops::shape(x), x.cols);
  }
  const bool cheap = activation == Activation::identity || activation == Activation::relu;
  map_rows("bias_activation", x, y, context, cheap ? ops::cheap_element : ops::exp_element,
           [&](const auto& kernels, Range rows, auto from, auto to) {
             kernels.activate(activation, rows.count, x.cols, from,
                              bias.empty() ? nullptr : bias.data(), to);
           });
}

template <Real T>
void bias_activation_backward(Input<T> dy, Input<T> saved, Activation activation, MatrixView<T> dx,
                              std::type_identity_t<std::span<T>> dbias, const Context& context) {
  constexpr const char* operation = "bias_activation_backward";
  ops::require_alike(operation, dy, saved);
  if (!dbias.empty()) {
    ops::require_length(operation, "dbias", dbias.size(), ops::shape(dy), dy.cols);
  }
  map_rows(operation, dy, dx, context,
           activation == Activation::gelu ? ops::exp_element : ops::cheap_element,
           [&](const auto& kernels, Range rows, auto from, auto to) {
             kernels.differentiate(activation, rows.count, dy.cols, from, in(rows_of(saved, rows)),
                                   to);
           });
  if (!dbias.empty()) {
    column_sums<T>(dx, dbias, context);
  }
}

template <Real T>
void column_sums(Input<T> x, std::span<T> sums, const Context& context) {
  ops::require_alike("column_sums", x);
  ops::require_length("column_sums", "sums", sums.size(), ops::shape(x), x.cols);
  ops::sum_rows<T>(context.machine(), x, sums.data(), 0, context.threads());
}

template <Real T>
void dropout(Input<T> x, double rate, std::uint64_t seed, MatrixView<T> y, const Context& context) {
  require(rate >= 0 && rate < 1, "dropout: the rate must be in [0, 1), not ", rate);
  map_rows("dropout", x, y, context, ops::exp_element,
           [&](const auto& kernels, Range rows, auto from, auto to) {
             kernels.dropout(rate, ops::dropout_key(seed) + rows.first, nullptr, rows.count, x.cols,
                             from, to);
           });
}

template <Real T>
void exp(Input<T> x, MatrixView<T> y, const Context& context) {
  map_rows("exp", &kernels::Table<T>::exp, x, y, context);
}

template <Real T>
void softmax(Input<T> logits, MatrixView<T> probabilities, const Context& context) {
  map_rows("softmax", &kernels::Table<T>::softmax, logits, probabilities, context);
}

template <Real T>
void log_softmax(Input<T> logits, MatrixView<T> log_probabilities, const Context& context) {
  map_rows("log_softmax", &kernels::Table<T>::log_softmax, logits, log_probabilities, context);
}

#define SIMDNN_INSTANTIATE(T)                                                                      \
  template void bias_activation<T>(Input<T>, InputSpan<T>, Activation, MatrixView<T>,              \
                                   const Context&);                                                \
  template void bias_activation_backward<T>(Input<T>, Input<T>, Activation, MatrixView<T>,         \
                                            std::span<T>, const Context&);                         \
  template void column_sums<T>(Input<T>, std::span<T>, const Context&);                            \
  template void dropout<T>(Input<T>, double, std::uint64_t, MatrixView<T>, const Context&);        \
  template void exp<T>(Input<T>, MatrixView<T>, const Context&);                                   \
  template void softmax<T>(Input<T>, MatrixView<T>, const Context&);                               \
  template void log_softmax<T>(Input<T>, MatrixView<T>, const Context&);
SIMDNN_INSTANTIATE(float)
SIMDNN_INSTANTIATE(double)
#undef SIMDNN_INSTANTIATE

} // namespace simdnn
