#include "nn/networks.hpp"

namespace simdnn::test {
namespace {

/// With everything on that the optimizer allows.
TrainOptions rich_options(Optimizer optimizer, const std::vector<Index>& hidden, Index batch) {
  const bool stochastic = optimizer != Optimizer::lbfgs;
  return {.hidden = hidden,
          .scale = ScaleMode::max,
          .optimizer = optimizer,
          .schedule = stochastic ? Schedule::cosine : Schedule::constant,
          .momentum = optimizer == Optimizer::sgd ? 0.9 : 0,
          .l2 = 1e-4,
          .weight_decay = stochastic ? 0.01 : 0,
          .dropout = stochastic ? 0.1 : 0,
          .batch = batch,
          .epochs = 2};
}

std::vector<double> losses(const Trainer& trainer) {
  std::vector<double> values;
  for (const Epoch& epoch : trainer.history()) {
    values.insert(values.end(), {epoch.loss, epoch.accuracy, epoch.validation_loss.value_or(0)});
  }
  return values;
}

void check_same_run(const Trainer& actual, const Trainer& expected) {
  CHECK(same_parameters(actual.network(), expected.network()));
  CHECK(same_bits(as_row(losses(actual)), as_row(losses(expected))));
}

void check_thread_counts(const SampleShape& shape, const std::vector<Index>& hidden, Index batch,
                         Precision precision = Precision::f32,
                         const Context& context = default_context()) {
  const Samples samples(shape);
  const Split parts = split(samples.data(), {.test_fraction = 0});
  for (const Optimizer optimizer : all_optimizers) {
    if (optimizer == Optimizer::lbfgs && batch != full_batch) {
      continue;
    }
    for (const ZeroSkipping path : both_paths) {
      INFO(shape.rows, " rows of ", shape.cols, ", batch ", batch, ", ",
           std::string(name(optimizer)), ", skipping zeros: ", path == ZeroSkipping::always);
      TrainOptions options = rich_options(optimizer, hidden, batch);
      options.precision = precision;
      options.zero_skipping = path;
      const auto run_on = [&](int threads) {
        Trainer trainer(parts.train, parts.validation, options, threaded(context, threads));
        trainer.run();
        return trainer;
      };
      const Trainer alone = run_on(1);
      check_same_run(run_on(2), alone);
      check_same_run(run_on(5), alone);
    }
  }
}

TEST_CASE("the same bits on 1, 2 and 5 threads") {
  const SampleShape shape{.rows = 600, .cols = 120, .density = 0.2, .weighted = true};
  check_thread_counts(shape, {48}, full_batch);
  check_thread_counts(shape, {48}, 128);
}

TEST_CASE("one seed gives one network, and drives initialisation and shuffling") {
  const Samples samples;
  TrainOptions options{.hidden = {{6}}, .batch = 8, .epochs = 2, .seed = 1};
  const Network start = starting_network(options, samples.data());
  const Network first = trained(samples.data(), options);
  options.start = start;
  CHECK(same_parameters(trained(samples.data(), options), first));
  options.seed = 2;
  CHECK(trained(samples.data(), options) != first);
  options.start.reset();
  CHECK(starting_network(options, samples.data()) != start);
}

TEST_CASE("several runs give the bits of one long run") {
  const Samples samples({.rows = 90, .density = 0.5});
  const Split parts = split(samples.data());
  for (const Optimizer optimizer : all_optimizers) {
    INFO(std::string(name(optimizer)));
    TrainOptions options =
        rich_options(optimizer, {9}, optimizer == Optimizer::lbfgs ? full_batch : 16);
    options.epochs = options.patience = 15;
    Trainer whole(parts.train, parts.validation, options);
    whole.run();

    Trainer first(parts.train, parts.validation, options);
    first.run(2);
    first.run([](const Epoch& epoch) { return epoch.number < 5; });
    Trainer moved = std::move(first);
    moved.run();
    check_same_run(moved, whole);
  }
}

TEST_CASE("a constant rate can run past its epochs; a cosine one cannot") {
  const Samples samples;
  Trainer trainer(samples.data(), {}, {.learning_rate = 0.01, .epochs = 2});
  trainer.run();
  trainer.run(3);
  CHECK(same_parameters(trainer.network(),
                        trained(samples.data(), {.learning_rate = 0.01, .epochs = 5})));
  Trainer cosine(samples.data(), {}, {.schedule = Schedule::cosine, .epochs = 2});
  CHECK_THROWS_AS(cosine.run(3), std::invalid_argument);
}

TEST_SUITE("slow") {

  TEST_CASE("the same bits on 1, 2 and 5 threads: small batches, large batches, wide networks") {
    const SampleShape images{
        .rows = 3000, .cols = 400, .outputs = 10, .density = 0.2, .patchy = true};
    for (const Index batch : {Index{16}, Index{128}, Index{1100}, full_batch}) {
      check_thread_counts(images, {64}, batch);
    }
    const SampleShape few{.rows = 150, .cols = 500, .outputs = 40, .density = 0.3};
    check_thread_counts(few, {700, 300}, 32);
    check_thread_counts(few, {700, 300}, full_batch);
    check_thread_counts({.rows = 20000, .cols = 9, .task = Task::regress}, {17, 9}, full_batch);
  }

  TEST_CASE("the same bits on 1, 2 and 5 threads: every instruction set and precision") {
    const SampleShape shape{.rows = 900, .cols = 200, .density = 0.2};
    on_every_isa([&](const Context& context) {
      for (const Precision precision : {Precision::f32, Precision::f64, Precision::bf16}) {
        INFO(std::string(name(precision)));
        check_thread_counts(shape, {65}, full_batch, precision, context);
      }
    });
  }
}

} // namespace
} // namespace simdnn::test
