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

TEST_CASE("Trainer: every optimizer learns both tasks, in every precision") {
  for (const Task task : {Task::classify, Task::regress}) {
    const Samples samples({.rows = 300, .task = task});
    const Split parts = split(samples.data(), {.validation_fraction = 0});
    for (const Optimizer optimizer : all_optimizers) {
      for (const Precision precision : {Precision::f32, Precision::f64, Precision::bf16}) {
        INFO(std::string(name(optimizer)), ' ', std::string(name(precision)));
        const Network network = trained(
            parts.train,
            {.hidden = {{16}}, .optimizer = optimizer, .epochs = 80, .precision = precision});
        const Metrics metrics = evaluate(network, parts.test);
        CHECK((task == Task::classify ? metrics.accuracy : metrics.r2) > 0.85);
        CHECK(network.precision == precision);
      }
    }
  }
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
    CHECK(std::count(times_last.begin(), times_last.end(), 0) == 0);
  }
}

TEST_CASE("Trainer: shuffled batches give the same network dense and skipping zeros") {
  const Samples samples({.rows = 500, .cols = 300, .outputs = 10, .density = 0.15});
  on_every_isa([&](const Context& context) {
    for (const Index batch : {7, 200}) {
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

TEST_CASE("Trainer: a callback sees each epoch and can stop the run") {
  const Samples samples;
  Trainer trainer(samples.data(), {}, {.epochs = 10});
  std::vector<Index> seen;
  CHECK(trainer.run([&](const Epoch& epoch) {
    seen.push_back(epoch.number);
    return epoch.number < 3;
  }) == StopReason::callback);
  CHECK(seen == std::vector<Index>{1, 2, 3});
  CHECK(trainer.best_epoch() == 3);
  CHECK(trainer.run() == StopReason::finished);
  CHECK(trainer.history().size() == 10);
}

TEST_CASE("Trainer: early stopping waits out its patience and restores the best weights") {
  Samples samples({.rows = 120});
  // Label noise, so that training overfits, and a class with a single row.
  for (std::size_t row = 0; row < 120; row += 4) {
    samples.labels[row] = (samples.labels[row] + 1) % 3;
  }
  samples.labels[7] = 3;
  samples.classes = 4;
  const Split parts = split(samples.data(), {0, 0.4, 1});
  TrainOptions options{.hidden = {{32}}, .learning_rate = 0.01, .epochs = 500, .patience = 7};
  Trainer trainer(parts.train, parts.validation, options);
  CHECK(trainer.run() == StopReason::early_stopping);

  std::vector<double> losses;
  Index last_gain = 0;
  for (const Epoch& epoch : trainer.history()) {
    const double loss = epoch.validation_loss.value_or(not_a_number<double>);
    if (losses.empty() || loss < *std::min_element(losses.begin(), losses.end()) - 1e-4) {
      last_gain = epoch.number;
    }
    losses.push_back(loss);
  }
  const auto best = std::min_element(losses.begin(), losses.end());
  CHECK(std::ssize(losses) == last_gain + 7);
  CHECK(trainer.best_epoch() == best - losses.begin() + 1);
  const Metrics metrics = evaluate(trainer.network(), parts.validation);
  CHECK(close(metrics.loss, *best, {1e-6}));
  CHECK(trainer.history().at(trainer.best_epoch() - 1).validation_accuracy == metrics.accuracy);

  // Validation rows take no part in scaling or training.
  options.epochs = trainer.best_epoch();
  CHECK(trainer.network() == trained(parts.train, options));
}

TEST_CASE("Trainer: divergence is an error that names the epoch and the likely cause") {
  const Samples samples({.task = Task::regress});
  for (const Index batch : {Index{8}, full_batch}) {
    Trainer trainer(
        samples.data(), {},
        {.optimizer = Optimizer::sgd, .learning_rate = 1e3, .batch = batch, .epochs = 100});
    const std::string error = message_of<DivergenceError>([&] { trainer.run(); });
    CHECK(contains(error, "epoch " + std::to_string(trainer.history().size() + 1)));
    CHECK(contains(error, "learning rate"));
  }
  // The loss is still finite when the very last update overflows.
  const TrainOptions last_step{
      .optimizer = Optimizer::sgd, .learning_rate = 1e300, .batch = full_batch, .epochs = 1};
  CHECK_THROWS_AS(trained(samples.data(), last_step), DivergenceError);
}

TEST_CASE("Trainer: L-BFGS never raises the loss, and finds the minimum of a convex one") {
  const Samples samples({.rows = 100});
  const TrainOptions options{.hidden = std::vector<Index>{},
                             .optimizer = Optimizer::lbfgs,
                             .l2 = 0.01,
                             .epochs = 1000,
                             .precision = Precision::f64};
  Trainer trainer(samples.data(), {}, options);
  CHECK(trainer.run() == StopReason::converged);
  const std::vector<Epoch>& history = trainer.history();
  CHECK(history.size() < 100);
  CHECK(std::is_sorted(history.begin(), history.end(),
                       [](const Epoch& a, const Epoch& b) { return a.loss > b.loss; }));
  const std::vector<double> gradient =
      reference::backpropagate(trainer.network(), samples.data(), options).gradient;
  CHECK(all_close(as_row(gradient), Matrix<double>(1, std::ssize(gradient)), {1e-6}));
}

TEST_CASE("Trainer: bad rows are refused before training, by number") {
  for (const ScaleMode scale : {ScaleMode::none, ScaleMode::pixels, ScaleMode::standard}) {
    for (const ZeroSkipping path : both_paths) {
      const Samples good;
      Samples bad;
      const auto error = [&](const Samples& train, const Samples& validation) {
        return message_of<std::invalid_argument>([&] {
          return Trainer(train.data(), validation.data(), {.scale = scale, .zero_skipping = path});
        });
      };
      bad.features(17, 2) = not_a_number<double>;
      CHECK(contains(error(bad, good), "row 17"));
      CHECK(contains(error(good, bad), "row 17"));
      bad = good;
      bad.labels[23] = 3;
      CHECK(contains(error(bad, good), "row 23"));
      CHECK(contains(error(good, bad), "row 23"));
      CHECK(contains(error(good, Samples({.cols = 4})), "features"));
    }
  }
}

} // namespace
} // namespace simdnn::test
