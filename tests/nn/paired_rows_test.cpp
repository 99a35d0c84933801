#include <doctest/doctest.h>

#include <vector>

#include "nn/networks.hpp"
#include "simdnn/objective.hpp"
#include "simdnn/random.hpp"

namespace simdnn::test {
namespace {

TEST_CASE("rows that are reordered into alike pairs give the dense loss and gradient") {
  // Odd both ways, so that each index ends in half a pair. Each row uses one of five blocks of
  // columns, in turn: its neighbours share no column with it, but the row five on shares all.
  constexpr Index rows = 603;
  constexpr Index cols = 331;
  Random random(1);
  Matrix<double> features(rows, cols);
  std::vector<std::int32_t> labels(rows);
  std::vector<double> weights(rows);
  for (Index row = 0; row < rows; ++row) {
    for (Index col = 0; col < cols; ++col) {
      features(row, col) = col * 5 / cols == row % 5 ? random.normal() : 0;
    }
    labels[row] = static_cast<std::int32_t>(random.below(3));
    weights[row] = random.uniform();
  }
  const Dataset data{.features = MatrixView<const double>(features),
                     .labels = labels,
                     .classes = 3,
                     .weights = weights};
  const Network network{.layers = random_layers(std::vector<Index>{cols, 37, 3}, {}, 2),
                        .activation = Activation::tanh};

  on_every_isa([&](const Context& context) {
    const auto gradient_and_loss = [&](ZeroSkipping path) {
      Objective objective(network, data,
                          {.dropout = 0.2, .precision = Precision::f64, .zero_skipping = path},
                          context);
      std::vector<double> values(network.parameter_count());
      values.push_back(objective(network.parameters(), values));
      return values;
    };
    const std::vector<double> dense = gradient_and_loss(ZeroSkipping::never);
    const std::vector<double> sparse = gradient_and_loss(ZeroSkipping::always);
    CHECK(all_close(as_row(sparse), as_row(dense), {.absolute = 1e-13}));
  });
}

} // namespace
} // namespace simdnn::test
