// A trainer written from the public kernels: a 2-32-3 network learns three interleaved spirals.

#include <simdnn/gemm.hpp>
#include <simdnn/layer.hpp>
#include <simdnn/loss.hpp>
#include <simdnn/random.hpp>
#include <simdnn/update.hpp>

#include <cmath>
#include <print>
#include <vector>

using namespace simdnn;

/// A matrix to learn, with its gradient and momentum.
struct Parameter {
  Matrix<float> value;
  Matrix<float> gradient = value;
  Matrix<float> velocity{value.rows(), value.cols()};

  Parameter(Index rows, Index cols, Random& random) : value(rows, cols) {
    for (float& element : value.values()) {
      element = static_cast<float>(0.5 * random.normal());
    }
  }
};

int main() {
  const Index rows = 600;
  const Index hidden = 32;
  const Index classes = 3;
  Random random(1);
  Matrix<float> x(rows, 2);
  std::vector<std::int32_t> labels(rows);
  for (Index row = 0; row < rows; ++row) {
    labels[row] = static_cast<std::int32_t>(row % classes);
    const double radius = 0.2 + 2 * random.uniform();
    const double angle = 2 * radius + 2.1 * labels[row];
    x(row, 0) = static_cast<float>(radius * std::cos(angle));
    x(row, 1) = static_cast<float>(radius * std::sin(angle));
  }

  Parameter w1(2, hidden, random);
  Parameter b1(1, hidden, random);
  Parameter w2(hidden, classes, random);
  Parameter b2(1, classes, random);
  Matrix<float> h(rows, hidden);
  Matrix<float> dh(rows, hidden);
  Matrix<float> logits(rows, classes);
  Matrix<float> dlogits(rows, classes);

  Loss loss;
  for (int step = 0; step < 300; ++step) {
    // Forward: h = tanh(x·w1 + b1), logits = h·w2 + b2.
    gemm(x, w1.value, h.view(), {.bias = b1.value.values(), .activation = Activation::tanh});
    gemm(h, w2.value, logits.view(), {.bias = b2.value.values()});
    loss = softmax_cross_entropy(logits, labels, dlogits.view());

    // Backward: dh = dlogits·w2ᵀ ⊙ tanh'(h), and each weight gradient is inputᵀ·delta.
    gemm(dlogits, w2.value.view().transposed(), dh.view(),
         {.derivative = Activation::tanh, .saved = h});
    gemm(h.view().transposed(), dlogits, w2.gradient.view());
    gemm(x.view().transposed(), dh, w1.gradient.view());
    column_sums(dlogits, b2.gradient.values());
    column_sums(dh, b1.gradient.values());

    for (Parameter* p : {&w1, &b1, &w2, &b2}) {
      sgd_update(p->value.values(), p->gradient.values(), p->velocity.values(),
                 {.rate = 0.2, .momentum = 0.9});
    }
  }
  std::println("loss {:.3f}, {} of {} right", loss.mean, loss.hits, rows);
  return loss.hits > rows * 98 / 100 ? 0 : 1;
}
