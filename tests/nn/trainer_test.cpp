#include <algorithm>

#include "nn/networks.hpp"
#include "nn/reference_network.hpp"
#include "simdnn/metrics.hpp"

namespace simdnn::test {
namespace {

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
    if (losses.empty() || loss < std::ranges::min(losses) - 1e-4) {
      last_gain = epoch.number;
    }
    losses.push_back(loss);
  }
  const auto best = std::ranges::min_element(losses);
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
        samples.data(), batch == full_batch ? samples.data() : Dataset{},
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
