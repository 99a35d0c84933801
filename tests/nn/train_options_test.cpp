#include <sys/resource.h>

#include <tuple>

#include "simdnn/trainer.hpp"
#include "support/child_process.hpp"
#include "support/samples.hpp"

namespace simdnn::test {
namespace {

std::string error_in(const TrainOptions& options, const Dataset& data) {
  return message_of<std::invalid_argument>([&] { resolve(options, data); });
}

std::string refusal_of(const std::vector<Index>& hidden) {
  const Samples samples;
  return message_of<std::length_error>(
      [&] { return Trainer(samples.data(), {}, {.hidden = hidden}); });
}

TEST_CASE("resolve sets everything, and resolving again changes nothing") {
  const auto chosen = [](const TrainOptions& o) {
    return std::tuple(o.hidden.value(), o.init.value().kind, o.learning_rate.value(),
                      o.schedule.value(), o.batch.value(), o.epochs.value(), o.patience.value());
  };
  for (const Index rows : {3, 150, 20000}) {
    const Samples samples({.rows = rows});
    for (const Optimizer optimizer : {Optimizer::sgd, Optimizer::adam, Optimizer::lbfgs}) {
      const TrainOptions once = resolve({.optimizer = optimizer}, samples.data());
      CHECK(chosen(once) == chosen(resolve(once, samples.data())));
    }
  }
}

TEST_CASE("resolve keeps what is given, and a given rate is constant") {
  const Samples samples;
  const TrainOptions options = resolve(
      {.hidden = std::vector<Index>{}, .learning_rate = 0.5, .batch = full_batch, .epochs = 7},
      samples.data());
  CHECK(options.hidden == std::vector<Index>{});
  CHECK(options.learning_rate == 0.5);
  CHECK(options.schedule == Schedule::constant);
  CHECK(options.batch == 40);
  CHECK(options.epochs == 7);
}

TEST_CASE("resolve names an option that is out of range or contradicts another") {
  const Samples samples;
  const Dataset data = samples.data();
  constexpr Optimizer lbfgs = Optimizer::lbfgs;
  CHECK(contains(error_in({.hidden = {{4, 0}}}, data), "hidden"));
  CHECK(contains(error_in({.learning_rate = 0}, data), "learning rate"));
  CHECK(contains(error_in({.learning_rate = not_a_number<double>}, data), "learning rate"));
  CHECK(contains(error_in({.optimizer = Optimizer::sgd, .momentum = 1}, data), "momentum"));
  CHECK(contains(error_in({.optimizer = Optimizer::adam, .momentum = 0.9}, data), "momentum"));
  CHECK(contains(error_in({.l2 = -1}, data), "L2"));
  CHECK(contains(error_in({.weight_decay = infinity<double>}, data), "decay"));
  CHECK(contains(error_in({.dropout = 1}, data), "dropout"));
  CHECK(contains(error_in({.batch = 0}, data), "batch"));
  CHECK(contains(error_in({.epochs = -1}, data), "epochs"));
  CHECK(contains(error_in({.patience = 0}, data), "patience"));
  CHECK(contains(error_in({.optimizer = lbfgs, .batch = 8}, data), "full batches"));
  CHECK(contains(error_in({.optimizer = lbfgs, .dropout = 0.1}, data), "dropout"));
  CHECK(contains(error_in({.optimizer = lbfgs, .weight_decay = 0.1}, data), "decay"));
}

TEST_CASE("resolve refuses data that nothing can be learnt from") {
  CHECK(contains(error_in({}, Dataset{}), "no training rows"));
  CHECK(contains(error_in({}, Samples({.cols = 0}).data()), "no features"));
  CHECK(contains(error_in({}, Samples({.outputs = 1}).data()), "only one class"));
  Samples weightless;
  weightless.weights.assign(40, 0);
  CHECK(contains(error_in({}, weightless.data()), "weight of 0"));
}

TEST_CASE("a starting network replaces the layers, activation and scaling, and must fit") {
  const Samples samples;
  const Network start{.layers = random_layers(std::array<Index, 4>{5, 7, 6, 3}, {}, 1),
                      .activation = Activation::gelu};
  const TrainOptions options = resolve({.hidden = {{99}}, .start = start}, samples.data());
  CHECK(options.hidden == std::vector<Index>{7, 6});
  CHECK(options.activation == Activation::gelu);
  CHECK(initial_network(options, samples.data()) == start);
  CHECK(contains(error_in({.start = start}, Samples({.cols = 4}).data()), "takes 5 features"));
  CHECK(contains(error_in({.start = start}, Samples({.outputs = 2}).data()), "2 classes"));
}

TEST_CASE("a network past the parameter limit is refused with the size it would need") {
  CHECK(contains(refusal_of({1'000'000, 1'000'000}), " TB of memory"));
  CHECK(contains(refusal_of({INT64_MAX, INT64_MAX}), "past the limit of 1000000000"));
}

TEST_SUITE("native") {

  TEST_CASE("a network too large for the address space is refused before it is allocated") {
    CHECK(holds_in_child([] {
      const rlimit limit{1'000'000'000, 1'000'000'000};
      return setrlimit(RLIMIT_AS, &limit) == 0 &&
             contains(refusal_of({10'000, 10'000}), "GB of memory, but the limit here is");
    }));
  }
}

} // namespace
} // namespace simdnn::test
