#include "nn/networks.hpp"
#include "nn/reference_network.hpp"
#include "simdnn/checks.hpp"
#include "simdnn/objective.hpp"

namespace simdnn::test {
namespace {

void check_against_reference(const Dataset& data, TrainOptions options) {
  Network network = network_with_biases(options, data);
  const std::vector<double> parameters = network.parameters();
  const reference::LossAndGradient expected = reference::backpropagate(network, data, options);
  on_every_isa([&](const Context& context) {
    for (const Precision precision : {Precision::f64, Precision::f32, Precision::bf16}) {
      // In float and bf16, a sum near ReLU's kink can land on its other side.
      const double kink = options.activation == Activation::relu ? 100 : 1;
      const double tolerance = precision == Precision::f64 ? 1e-12
                               : precision == Precision::bf16 && context.has_bf16()
                                   ? std::min(0.03 * kink, 0.3)
                                   : 2e-5 * kink;
      for (const ZeroSkipping path : both_paths) {
        INFO(std::string(name(precision)), ", skipping zeros: ", path == ZeroSkipping::always);
        network.precision = options.precision = precision;
        options.zero_skipping = path;
        Objective objective(network, data, options, context);
        std::vector<double> gradient(parameters.size(), not_a_number<double>);
        const double loss = objective(parameters, gradient);
        CHECK(close(loss, expected.loss, {0, tolerance / 4}));
        CHECK(relative_distance(gradient, expected.gradient) < tolerance);
        CHECK(objective(parameters, {}) == loss);
      }
    }
  });
}

void check_random_networks(int count, Index most_rows, Index most_cols, std::uint64_t seed) {
  Random random(seed);
  const auto size = [&](Index largest) { return 2 + random.below(1 + random.below(largest)); };
  for (int i = 0; i < count; ++i) {
    const SampleShape shape{.rows = 8 + size(most_rows),
                            .cols = size(most_cols),
                            .outputs = size(40),
                            .task = random.below(3) == 0 ? Task::regress : Task::classify,
                            .density = pick(std::array{0.1, 0.5, 1.0}, random),
                            .patchy = random.below(2) == 0,
                            .weighted = random.below(2) == 0,
                            .seed = random.bits()};
    std::vector<Index> hidden(random.below(4));
    std::string sizes;
    for (Index& units : hidden) {
      units = size(150);
      sizes += std::to_string(units) + ' ';
    }
    const TrainOptions options{
        .hidden = hidden,
        .activation = pick(all_activations, random),
        .scale = pick(std::array{ScaleMode::none, ScaleMode::max, ScaleMode::standard}, random),
        .l2 = pick(std::array{0.0, 0.001}, random),
        .balance_classes = shape.task == Task::classify && random.below(2) == 0};
    INFO("case ", i, ": ", shape.rows, " rows, layers ", shape.cols, ' ', sizes, shape.outputs,
         ", ", std::string(name(options.activation)), ", ", std::string(name(shape.task)),
         ", scale ", static_cast<int>(options.scale));
    const Samples samples(shape);
    std::vector<Index> rows = row_range(2, shape.rows - 2);
    random.shuffle(rows);
    check_against_reference(i % 2 == 0 ? samples.data() : samples.data().subset(rows), options);
  }
}

TEST_CASE("Objective: small random networks match plain backpropagation") {
  check_random_networks(12, 60, 30, 1);
}

TEST_CASE("Objective: bytes, floats and strided features give the loss of their values") {
  Samples samples({.rows = 150, .cols = 260, .density = 0.2});
  for (double& value : samples.features.values()) {
    value = std::floor(std::abs(value) * 255);
  }
  const Matrix<std::uint8_t> bytes = converted<std::uint8_t>(samples.features);
  const Matrix<float> floats = converted<float>(samples.features);
  const Matrix<float> by_column(floats.view().transposed());
  Dataset data = samples.data();
  for (const Features& features :
       {Features(bytes.view()), Features(by_column.view().transposed())}) {
    data.features = features;
    for (const ScaleMode scale : {ScaleMode::pixels, ScaleMode::standard}) {
      check_against_reference(data,
                              {.hidden = {{9}}, .activation = Activation::tanh, .scale = scale});
    }
  }
}

TEST_CASE("Objective: floats that need no scaling may have gaps between their rows") {
  const Samples samples({.rows = 300, .cols = 41});
  const Matrix<float> floats = converted<float>(samples.features);
  Dataset data = samples.data();
  data.features = floats.view().col_range(1, 37);
  check_against_reference(
      data, {.hidden = {{9}}, .activation = Activation::tanh, .scale = ScaleMode::none});
}

TEST_CASE("Objective: values near 1.7e9 that differ by 1 stay apart in float") {
  Samples samples({.cols = 2});
  for (double& value : samples.features.values()) {
    value = 1.7e9 + std::round(2 * value);
  }
  check_against_reference(samples.data(), {.hidden = {{4}}, .activation = Activation::tanh});
}

TEST_CASE("Objective: the dropout mask is fixed by the seed") {
  const Samples samples;
  const Network network = starting_network({.hidden = {{20}}}, samples.data());
  const auto loss = [&](double rate, std::uint64_t seed) {
    Objective objective(network, samples.data(), {.dropout = rate, .seed = seed});
    const double first = objective(network.parameters(), {});
    CHECK(objective(network.parameters(), {}) == first);
    return first;
  };
  CHECK(loss(0.5, 1) == loss(0.5, 1));
  CHECK(loss(0.5, 1) != loss(0.5, 2));
  CHECK(loss(0.5, 1) != loss(0, 1));
}

TEST_CASE("Objective: arrays and data of the wrong size are refused") {
  const Samples samples;
  const Network network = starting_network({}, samples.data());
  Objective objective(network, samples.data(), {});
  std::vector<double> wrong(3);
  CHECK_THROWS_AS(objective(wrong, {}), std::invalid_argument);
  CHECK_THROWS_AS(objective(network.parameters(), wrong), std::invalid_argument);
  CHECK_THROWS_AS(Objective(network, Samples({.cols = 4}).data(), {}), std::invalid_argument);
}

/// On every instruction set, dense and skipping zeros.
void check_gradients(const Dataset& data, TrainOptions options) {
  const Network network = starting_network(options, data);
  on_every_isa([&](const Context& context) {
    for (const ZeroSkipping path : both_paths) {
      options.zero_skipping = path;
      const GradientCheck result = check_gradient(network, data, options, {}, context);
      INFO("skipping zeros: ", path == ZeroSkipping::always, ", parameter ",
           result.worst_parameter);
      CHECK(result.relative_error < 1e-6);
      CHECK(result.checked == network.parameter_count());
    }
  });
}

TEST_CASE("gradients pass the check with dropout, L2 and weights together") {
  const Samples samples({.density = 0.5, .weighted = true});
  check_gradients(samples.data(),
                  {.hidden = {{6, 5}}, .scale = ScaleMode::max, .l2 = 0.01, .dropout = 0.3});
}

TEST_SUITE("slow") {

  TEST_CASE("Objective: larger random networks match plain backpropagation") {
    check_random_networks(40, 700, 100, 2);
    check_random_networks(6, 700, 2500, 3);
    check_random_networks(3, 12000, 20, 4);
  }

  TEST_CASE("gradients pass the check for every activation and loss, at depths 0 to 3") {
    const std::vector<Index> sizes{7, 5, 4};
    for (const Task task : {Task::classify, Task::regress}) {
      for (const bool extras : {false, true}) {
        const Samples samples({.task = task, .density = 0.5, .weighted = extras});
        for (const Activation activation : all_activations) {
          for (Index depth = 0; depth <= 3; ++depth) {
            INFO(std::string(name(task)), ", ", std::string(name(activation)), ", depth ", depth,
                 ", extras ", extras);
            check_gradients(samples.data(),
                            {.hidden = std::vector(sizes.begin(), sizes.begin() + depth),
                             .activation = activation,
                             .scale = ScaleMode::max,
                             .l2 = extras ? 0.01 : 0,
                             .dropout = extras ? 0.3 : 0,
                             .balance_classes = extras && task == Task::classify});
          }
        }
      }
    }
  }
}

} // namespace
} // namespace simdnn::test
