#include "nn/networks.hpp"
#include "simdnn/checks.hpp"
#include "simdnn/objective.hpp"

namespace simdnn::test {
namespace {

/// Σ (sin x + max(x, 0)), which has a kink at 0.
double kinked(std::span<const double> x, std::span<double> gradient) {
  double sum = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    sum += std::sin(x[i]) + std::max(x[i], 0.0);
    if (!gradient.empty()) {
      gradient[i] = std::cos(x[i]) + (x[i] > 0 ? 1 : 0);
    }
  }
  return sum;
}

void check_all_pass(const Dataset& data, const TrainOptions& options) {
  const std::vector<Check> checks = run_checks(data, options);
  CHECK(checks.size() == (data.task() == Task::classify ? 4 : 3));
  for (const Check& check : checks) {
    INFO("seed ", options.seed, ", ", check.name, ": ", check.detail);
    CHECK(check.passed);
    CHECK(check.value < check.limit);
  }
}

TEST_CASE("the gradient check passes beside a kink, and skips a parameter on one") {
  const GradientCheck result = check_gradient(kinked, std::array{1.0, -2.0, 3e-4, -2e-6, 0.0});
  CHECK(result.passed);
  CHECK(result.checked == 4);
  CHECK(result.skipped == 1);
  CHECK_FALSE(check_gradient(kinked, std::array{0.0}).passed);
}

TEST_CASE("the gradient check catches one wrong derivative of a network") {
  const Samples samples;
  const TrainOptions options{
      .hidden = {{6}}, .init = Init{Init::Kind::he}, .precision = Precision::f64};
  const Network network = network_with_biases(options, samples.data());
  Objective objective(network, samples.data(), options);
  const auto check_with = [&](Index index, double factor) {
    return check_gradient(
        [&](std::span<const double> parameters, std::span<double> gradient) {
          const double loss = objective(parameters, gradient);
          if (!gradient.empty()) {
            gradient[index] *= factor;
          }
          return loss;
        },
        network.parameters());
  };
  CHECK(check_with(0, 1).passed);
  for (const Index index : {0, 33, 56}) {
    for (const double factor : {1.00001, 0.0, -1.0, not_a_number<double>}) {
      INFO("parameter ", index, " times ", factor);
      const GradientCheck result = check_with(index, factor);
      CHECK_FALSE(result.passed);
      CHECK(result.worst_parameter == index);
    }
  }
}

TEST_CASE("the gradient check samples a large network") {
  const Samples samples({.cols = 50});
  const GradientCheck result = check_gradient(starting_network({.hidden = {{40}}}, samples.data()),
                                              samples.data(), {}, {.samples = 12});
  CHECK(result.passed);
  CHECK(result.checked == 12);
}

TEST_CASE("the gradient check refuses rows that cannot show a fault") {
  Samples samples;
  const Network network = starting_network({}, samples.data());
  samples.weights.assign(40, 0);
  CHECK_THROWS_AS(check_gradient(network, samples.data(), {}), std::invalid_argument);
}

TEST_CASE("the sanity checks pass") {
  check_all_pass(Samples().data(), {.hidden = {{8}}});
}

TEST_CASE("a network that overflows never passes the check of probabilities") {
  const Samples samples;
  Network network = starting_network({.hidden = {{8, 8}}}, samples.data());
  network.set_parameters(std::vector<double>(network.parameter_count(), 1e30));
  CHECK_THROWS_AS(check_probabilities(network, samples.data()), std::invalid_argument);
}

TEST_SUITE("slow") {

  TEST_CASE("layers too narrow to fit the rows are named, and are no failure") {
    const Samples samples({.outputs = 6, .task = Task::regress});
    const Check check = check_fits_few_rows(samples.data(), {.hidden = {{1}}});
    CHECK(check.passed);
    CHECK(contains(check.detail, "the given layers fell short"));
  }

  TEST_CASE("the sanity checks pass with every seed, on awkward data too") {
    const Samples classes({.rows = 100, .outputs = 12, .weighted = true});
    const Samples numbers({.outputs = 1, .task = Task::regress, .density = 0.3});
    Samples unscaled;
    for (double& value : unscaled.features.values()) {
      value *= 1e5;
    }
    Samples duplicates({.cols = 2});
    for (double& value : duplicates.features.values()) {
      value = value > 0 ? 1 : 0;
    }
    for (std::uint64_t seed = 0; seed < 15; ++seed) {
      TrainOptions options{.hidden = std::vector<Index>(seed % 3, 8),
                           .activation = all_activations.at(seed % 5),
                           .seed = seed};
      check_all_pass(classes.data(), options);
      check_all_pass(numbers.data(), options);
      check_all_pass(duplicates.data(), options);
      options.scale = ScaleMode::none;
      check_all_pass(unscaled.data(), options);
    }
  }
}

} // namespace
} // namespace simdnn::test
