#include <algorithm>

#include "nn/networks.hpp"
#include "nn/reference_network.hpp"
#include "simdnn/metrics.hpp"

namespace simdnn::test {
namespace {

TrainOptions plain_descent(const Network& start, double rate, Index batch) {
  return {.start = start,
          .optimizer = Optimizer::sgd,
          .learning_rate = rate,
          .batch = batch,
          .epochs = 1,
          .precision = Precision::f64};
}

Network after_step(Network network, const Dataset& batch, const TrainOptions& options) {
  const std::vector<double> gradient = reference::backpropagate(network, batch, options).gradient;
  std::vector<double> parameters = network.parameters();
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    parameters[i] -= options.learning_rate.value_or(0) * gradient[i];
  }
  network.set_parameters(parameters);
  return network;
}

Verdict near(const Network& actual, const Network& expected) {
  return all_close(as_row(actual.parameters()), as_row(expected.parameters()), {1e-12});
}

TEST_CASE("Trainer: a batch larger than the data takes the mean over the rows that are there") {
  const Samples samples({.density = 0.5, .weighted = true});
  const Dataset data = samples.data();
  const Network start = network_with_biases({.hidden = {{6}}, .precision = Precision::f64}, data);
  for (const ZeroSkipping path : both_paths) {
    TrainOptions options = plain_descent(start, 0.5, 1000);
    options.l2 = 0.01;
    options.balance_classes = true;
    options.zero_skipping = path;
    Trainer trainer(data, {}, options);
    CHECK(trainer.run() == StopReason::finished);
    CHECK(near(trainer.network(), after_step(start, data, options)));
    const Epoch& epoch = trainer.history().at(0);
    CHECK(epoch.number == 1);
    CHECK(close(epoch.loss, reference::backpropagate(start, data, options).loss, {1e-12}));
    CHECK(close(epoch.accuracy, evaluate(start, data).accuracy, {1e-12}));
    CHECK_FALSE(epoch.validation_loss);
  }
}

TEST_CASE("Trainer: each epoch takes every row once, in a new order, down to a last batch of one") {
  const Samples samples({.rows = 5, .density = 0.7});
  const Dataset data = samples.data();
  const Network start = network_with_biases({.hidden = {{6}}, .scale = ScaleMode::none}, data);
  for (const ZeroSkipping path : both_paths) {
    TrainOptions options = plain_descent(start, 0.1, 4);
    options.zero_skipping = path;
    Trainer trainer(data, {}, options);
    Network before = start;
    std::array<int, 5> times_last{};
    for (int epoch = 1; epoch <= 40; ++epoch) {
      trainer.run(1);
      int matches = 0;
      for (Index last = 0; last < 5; ++last) {
        std::vector<Index> others = row_range(0, 5);
        others.erase(others.begin() + last);
        const Network halfway = after_step(before, data.subset(others), options);
        if (near(trainer.network(), after_step(halfway, data.subset({&last, 1}), options))) {
          ++matches;
          ++times_last.at(last);
        }
      }
      CHECK(matches == 1);
      before = trainer.network();
    }
    CHECK(std::ranges::count(times_last, 0) == 0);
  }
}

TEST_CASE("Trainer: skips zeros when the data is sparse, or when told to") {
  const auto skips = [](double density, ZeroSkipping choice) {
    const Samples samples({.rows = 500, .cols = 300, .density = density});
    return Trainer(samples.data(), {},
                   {.hidden = {{64}}, .scale = ScaleMode::max, .zero_skipping = choice})
        .skips_zeros();
  };
  CHECK(skips(0.05, ZeroSkipping::automatic));
  CHECK_FALSE(skips(1, ZeroSkipping::automatic));
  CHECK(skips(1, ZeroSkipping::always));
  CHECK_FALSE(skips(0.05, ZeroSkipping::never));
}

TEST_CASE("Trainer: batches that weigh nothing do no harm") {
  Samples samples;
  samples.weights.assign(40, 0);
  samples.weights[3] = 2;
  const Network start = network_with_biases({.hidden = {{6}}}, samples.data());
  const TrainOptions options = plain_descent(start, 0.1, 4);
  CHECK(near(trained(samples.data(), options), after_step(start, samples.data(), options)));
}

TEST_CASE("Trainer: dropout draws a new mask for every step") {
  const Samples samples;
  TrainOptions options = plain_descent(starting_network({}, samples.data()), 1e-30, full_batch);
  options.dropout = 0.5;
  Trainer trainer(samples.data(), {}, options);
  trainer.run(2);
  CHECK(std::abs(trainer.history()[0].loss - trainer.history()[1].loss) > 1e-6);
}

TEST_CASE("Trainer: only the ratios of row weights matter") {
  Samples samples({.weighted = true});
  const TrainOptions options{.hidden = {{6}}, .activation = Activation::tanh, .epochs = 3};
  const std::vector<double> expected = trained(samples.data(), options).parameters();
  const std::vector<double> ratios = samples.weights;
  for (const double unit : {1e-60, 1e-36, 1e-9, 1e9, 1e38, 1e60}) {
    CAPTURE(unit);
    std::ranges::transform(ratios, samples.weights.begin(),
                           [&](double ratio) { return ratio * unit; });
    CHECK(relative_distance(trained(samples.data(), options).parameters(), expected) < 1e-5);
  }
}

TEST_SUITE("slow") {

  TEST_CASE("Trainer: batches of any size give the same network dense and skipping zeros") {
    const Samples samples(
        {.rows = 500, .cols = 300, .outputs = 10, .density = 0.15, .patchy = true});
    on_every_isa([&](const Context& context) {
      for (const Index batch : {7, 200, 500}) {
        const auto train = [&](ZeroSkipping path) {
          return trained(samples.data(),
                         {.hidden = {{19, 5}},
                          .activation = Activation::tanh,
                          .scale = ScaleMode::max,
                          .optimizer = Optimizer::sgd,
                          .learning_rate = 0.01,
                          .momentum = 0.9,
                          .l2 = 0.001,
                          .dropout = 0.2,
                          .batch = batch,
                          .epochs = 2,
                          .precision = Precision::f64,
                          .zero_skipping = path},
                         context);
        };
        CHECK(near(train(ZeroSkipping::always), train(ZeroSkipping::never)));
      }
    });
  }

  // With a tiny rate, the steps of equal batches add up to the gradient of the whole set.
  TEST_CASE("Trainer: shuffled batches of any size add up to the full gradient") {
    constexpr double rate = 1e-8;
    Random random(1);
    for (const Index batch : {1, 17, 128, 257, 700, 2100, 4500}) {
      const Samples samples({.rows = 2 * batch + 3,
                             .cols = 1 + random.below(300),
                             .outputs = 2 + random.below(40),
                             .task = batch % 2 == 0 ? Task::classify : Task::regress,
                             .density = 0.3});
      const Dataset data = samples.data().subset(row_range(3, 2 * batch));
      const Network start = network_with_biases({.hidden = {{1 + random.below(100), 9}},
                                                 .activation = Activation::tanh,
                                                 .scale = ScaleMode::max},
                                                data);
      const Network expected = after_step(start, data, plain_descent(start, 2 * rate, batch));
      on_every_isa([&](const Context& context) {
        for (const ZeroSkipping path : both_paths) {
          INFO("batch ", batch, ", skipping zeros: ", path == ZeroSkipping::always);
          TrainOptions options = plain_descent(start, rate, batch);
          options.zero_skipping = path;
          CHECK(relative_distance(trained(data, options, threaded(context)).parameters(),
                                  expected.parameters(), start.parameters()) < 1e-5);
        }
      });
    }
  }
}

} // namespace
} // namespace simdnn::test
