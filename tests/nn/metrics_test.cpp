#include <cmath>
#include <utility>

#include "simdnn/metrics.hpp"
#include "support/fixtures.hpp"

namespace simdnn::test {
namespace {

/// Its outputs are its inputs.
Network passthrough(Index size, Task task) {
  Layer layer{Matrix<double>(size, size), std::vector<double>(size)};
  for (Index i = 0; i < size; ++i) {
    layer.weights(i, i) = 1;
  }
  return {.layers = {layer}, .task = task, .precision = Precision::f64};
}

TEST_CASE("classification metrics match a hand calculation") {
  const std::vector<std::int32_t> labels{0, 0, 0, 1, 2, 1};
  const std::array<Index, 6> guesses{0, 0, 1, 1, 1, 2};
  const std::vector<double> ignored_weights{9, 0, 0, 0, 0, 0};
  Matrix<double> logits(6, 3);
  for (Index row = 0; row < 6; ++row) {
    logits(row, guesses.at(row)) = std::log(2.0);
  }
  const Metrics metrics =
      evaluate(passthrough(3, Task::classify), {.features = std::as_const(logits).view(),
                                                .labels = labels,
                                                .classes = 3,
                                                .weights = ignored_weights,
                                                .selection = {{4, 3, 2, 1, 0}}});
  const std::array<Index, 9> confusion{2, 1, 0, 0, 1, 0, 0, 1, 0};
  CHECK(metrics.confusion == Matrix<Index>(MatrixView(confusion.data(), 3, 3)));
  CHECK(metrics.accuracy == 0.6);
  CHECK(close(metrics.loss, (3 * std::log(2.0) + 2 * std::log(4.0)) / 5, {1e-14}));
  const auto scores = [&](std::size_t label) {
    const ClassMetrics& m = metrics.per_class.at(label);
    return std::array{m.precision, m.recall, m.f1, static_cast<double>(m.support)};
  };
  CHECK(scores(0) == std::array{1.0, 2.0 / 3, 0.8, 3.0});
  CHECK(scores(1) == std::array{1.0 / 3, 1.0, 0.5, 1.0});
  CHECK(scores(2) == std::array{0.0, 0.0, 0.0, 1.0});
}

TEST_CASE("regression metrics are in the targets' own units") {
  Network network = passthrough(1, Task::regress);
  network.target_scaling = {{100}, {0.5}};
  const std::array<double, 3> outputs{0, 1, 2}; // They predict 100, 102 and 104.
  std::array<double, 3> targets{101, 102, 100};
  const Dataset data{.features = as_row(outputs).transposed(),
                     .targets = as_row(targets).transposed()};
  const Metrics metrics = evaluate(network, data);
  CHECK(close(metrics.rmse, std::sqrt(17.0 / 3), {1e-14}));
  CHECK(close(metrics.mae, 5.0 / 3, {1e-14}));
  CHECK(close(metrics.r2, 1 - 17.0 / 2, {1e-14}));
  CHECK(close(metrics.loss, 17.0 / 3 / 4, {1e-14}));

  targets.fill(14.62);
  CHECK(evaluate(network, data).r2 == 0);
  CHECK(evaluate(network, data.subset({})).rmse == 0);
  CHECK_THROWS_AS(evaluate(passthrough(1, Task::classify), data), std::invalid_argument);
}

} // namespace
} // namespace simdnn::test
