#include <cstdint>
#include <string>
#include <vector>

#include "simdnn/gemm.hpp"
#include "simdnn/layer.hpp"
#include "simdnn/loss.hpp"
#include "simdnn/network.hpp"
#include "simdnn/update.hpp"
#include "support.hpp"

namespace bench {
namespace {

using namespace simdnn;
using benchmark::State;

enum class Form { plain, a_transposed, b_transposed, packed, fused, bf16, sparse };

template <class T, Form form>
void product(State& state) {
  const Index m = state.range(0);
  const Index n = state.range(1);
  const Index k = state.range(2);
  const auto a = random_matrix<T>(m, k, form == Form::sparse ? 0.2 : 1);
  const auto b = random_matrix<T>(k, n);
  const auto bias = random_matrix<T>(1, n);
  Matrix<T> c(m, n);
  GemmOptions<T> options{.bf16 = form == Form::bf16};
  if (form == Form::fused) {
    options.bias = bias.values();
    options.activation = Activation::tanh;
  }
  const auto time = [&](const auto& left, const auto& right) {
    time_arithmetic<T>(state, 2 * m * n * k, [&] { gemm<T>(left, right, c.view(), options); });
  };
  if constexpr (form == Form::packed) {
    time(a, PackedMatrix<T>(b));
  } else if constexpr (form == Form::sparse) {
    time(SparseMatrix<T>(a), b);
  } else {
    time(MatrixView(a.values().data(), m, k, form == Form::a_transposed ? 1 : k,
                    form == Form::a_transposed ? m : 1),
         MatrixView(b.values().data(), k, n, form == Form::b_transposed ? 1 : n,
                    form == Form::b_transposed ? k : 1));
  }
}

void product_shapes(benchmark::internal::Benchmark* suite) {
  suite->ArgNames({"m", "n", "k"})->UseRealTime();
  for (const std::vector<std::int64_t>& shape : std::vector<std::vector<std::int64_t>>{
           {16, 8, 4}, {1, 64, 784}, {128, 64, 784}, {60000, 10, 64}, {1024, 1024, 1024}}) {
    suite->Args(shape);
  }
}

BENCHMARK(product<float, Form::plain>)->Apply(product_shapes);
BENCHMARK(product<double, Form::plain>)->Apply(product_shapes);
BENCHMARK(product<float, Form::a_transposed>)->Apply(product_shapes);
BENCHMARK(product<float, Form::b_transposed>)->Apply(product_shapes);
BENCHMARK(product<float, Form::packed>)->Apply(product_shapes);
BENCHMARK(product<float, Form::fused>)->Apply(product_shapes);
BENCHMARK(product<float, Form::bf16>)->Apply(product_shapes);
BENCHMARK(product<float, Form::sparse>)->Apply(product_shapes);

/// The arguments of the row-wise and element-wise kernels.
template <class T>
struct Rows {
  Rows(Index rows, Index cols)
      : x(random_matrix<T>(rows, cols)), other(rows, cols, T{1} / static_cast<T>(cols)),
        y(rows, cols), first(rows, cols), second(rows, cols), columns(1, cols), labels(1, rows) {}

  const Matrix<T> x;
  const Matrix<T> other;
  Matrix<T> y;
  Matrix<T> first;
  Matrix<T> second;
  Matrix<T> columns;
  const Matrix<std::int32_t> labels;
};

template <class T>
void add_row_kernels(const std::string& type) {
  const auto add = [&](const std::string& kernel, auto run) {
    const auto measure = [run](State& state) {
      Rows<T> rows(state.range(0), state.range(1));
      time_items(state, state.range(0) * state.range(1), [&] { run(rows); });
    };
    benchmark::RegisterBenchmark((kernel + type).c_str(), measure)
        ->Args({256, 256})
        ->Args({60000, 10})
        ->UseRealTime();
  };
  for (const Activation f :
       {Activation::sigmoid, Activation::tanh, Activation::relu, Activation::gelu}) {
    add("bias_" + std::string(name(f)),
        [f](Rows<T>& r) { bias_activation<T>(r.x, r.columns.values(), f, r.y.view()); });
    add("backward_" + std::string(name(f)), [f](Rows<T>& r) {
      bias_activation_backward<T>(r.x, r.other, f, r.y.view(), r.columns.values());
    });
  }
  add("column_sums", [](Rows<T>& r) { column_sums<T>(r.x, r.columns.values()); });
  add("dropout", [](Rows<T>& r) { dropout<T>(r.x, 0.2, 1, r.y.view()); });
  add("exp", [](Rows<T>& r) { simdnn::exp<T>(r.x, r.y.view()); });
  add("softmax", [](Rows<T>& r) { softmax<T>(r.x, r.y.view()); });
  add("log_softmax", [](Rows<T>& r) { log_softmax<T>(r.x, r.y.view()); });
  add("cross_entropy",
      [](Rows<T>& r) { softmax_cross_entropy<T>(r.x, r.labels.values(), r.y.view()); });
  add("cross_entropy_soft", [](Rows<T>& r) { softmax_cross_entropy<T>(r.x, r.other, r.y.view()); });
  add("squared_error", [](Rows<T>& r) { squared_error<T>(r.x, r.other, r.y.view()); });
  add("sgd_update", [](Rows<T>& r) {
    sgd_update<T>(r.y.values(), r.x.values(), r.first.values(), {.momentum = 0.9});
  });
  add("adam_update", [](Rows<T>& r) {
    adam_update<T>(r.y.values(), r.x.values(), r.first.values(), r.second.values(), {});
  });
}

[[maybe_unused]] const bool registered = [] {
  add_row_kernels<float>("<float>");
  add_row_kernels<double>("<double>");
  return true;
}();

} // namespace
} // namespace bench
