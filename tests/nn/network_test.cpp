#include <cmath>
#include <numeric>

#include "simdnn/network.hpp"
#include "support/fixtures.hpp"

namespace simdnn::test {
namespace {

Network small_network() {
  return {.layers = random_layers(std::array<Index, 3>{4, 8, 3}, {}, 1)};
}

TEST_CASE("parameters run layer by layer: weights row by row, then the bias") {
  Network network = small_network();
  CHECK(network.parameter_count() == 67);
  std::vector<double> values(67);
  std::ranges::iota(values, 0);
  network.set_parameters(values);
  CHECK(network.layers[0].weights(1, 2) == 6);
  CHECK(network.layers[0].bias[0] == 32);
  CHECK(network.layers[1].weights(0, 0) == 40);
  CHECK(network.parameters() == values);
  values.pop_back();
  CHECK_THROWS_AS(network.set_parameters(values), std::invalid_argument);
}

TEST_CASE("each initialisation has its variance, and biases of 0") {
  const std::array<Index, 2> sizes{400, 100};
  for (const auto& [kind, variance] : {std::pair{Init::Kind::xavier, 1.0 / 400},
                                       {Init::Kind::he, 2.0 / 400},
                                       {Init::Kind::normal, 0.09}}) {
    const Layer layer = random_layers(sizes, {kind, 0.3}, 1).front();
    const std::span<const double> w = layer.weights.values();
    CHECK(
        close(std::inner_product(w.begin(), w.end(), w.begin(), 0.0) / 40000, variance, {0, 0.03}));
    CHECK(layer.bias == std::vector<double>(100));
  }
  CHECK(random_layers(sizes, {}, 1) == random_layers(sizes, {}, 1));
  CHECK(random_layers(sizes, {}, 1) != random_layers(sizes, {}, 2));
  CHECK_THROWS_AS(random_layers(std::array<Index, 2>{3, 0}, {}, 1), std::invalid_argument);
}

TEST_CASE("validate says what is wrong with a network") {
  Network network = small_network();
  const auto error = [&] { return message_of<std::invalid_argument>([&] { validate(network); }); };
  CHECK_NOTHROW(validate(network));
  network.target_scaling = {{0, 0, 0}, {1, 0, 1}};
  CHECK(contains(error(), "classifier"));
  network.task = Task::regress;
  CHECK(contains(error(), "factor of 0"));
  network.feature_scaling.offset = {1};
  CHECK(contains(error(), "feature scaling"));
  network.layers[1].weights(2, 7) = infinity<double>;
  CHECK(contains(error(), "layer 2 has a value that is not finite"));
  network.layers[1].weights = Matrix<double>(3, 7);
  CHECK(contains(error(), "layer 2 takes 7 inputs"));
  network.layers[0].bias.pop_back();
  CHECK(contains(error(), "7 biases"));
  network.layers.clear();
  CHECK(contains(error(), "no layers"));
}

} // namespace
} // namespace simdnn::test
