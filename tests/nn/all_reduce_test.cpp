#include <barrier>

#include "nn/networks.hpp"
#include "support/concurrently.hpp"

namespace simdnn::test {
namespace {

/// Sums arrays between two threads, as MPI would between two processes.
class Pair {
public:
  AllReduce all_reduce(int rank) {
    return [this, rank](auto values) { std::visit([&](auto span) { sum(rank, span); }, values); };
  }

private:
  template <class T>
  void sum(int rank, std::span<T> values) {
    offered_.at(rank).assign(values.begin(), values.end());
    meeting_.arrive_and_wait();
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = static_cast<T>(offered_[0].at(i) + offered_[1].at(i));
    }
    meeting_.arrive_and_wait();
  }

  std::array<std::vector<double>, 2> offered_;
  std::barrier<> meeting_{2};
};

TEST_CASE("two trainers with unequal shares match one that has all the rows") {
  const Samples samples({.rows = 300, .weighted = true});
  const Dataset data = samples.data();
  const std::array shares{data.subset(row_range(0, 70)), data.subset(row_range(70, 230))};
  for (const Optimizer optimizer : all_optimizers) {
    for (const Precision precision : {Precision::f32, Precision::f64}) {
      INFO(std::string(name(optimizer)), ' ', std::string(name(precision)));
      const Network start =
          starting_network({.hidden = {{9}}, .activation = Activation::tanh}, data);
      const TrainOptions options{.start = start,
                                 .optimizer = optimizer,
                                 .l2 = 0.01,
                                 .batch = full_batch,
                                 .epochs = 6,
                                 .precision = precision};
      Trainer whole(data, {}, options);
      whole.run();

      Pair pair;
      std::array<Network, 2> networks;
      std::array<Epoch, 2> last;
      CHECK(holds_on_threads(2, [&](int rank) {
        TrainOptions shared = options;
        shared.all_reduce = pair.all_reduce(rank);
        Trainer trainer(shares.at(rank), {}, shared);
        const StopReason reason = trainer.run();
        networks.at(rank) = trainer.network();
        last.at(rank) = trainer.history().back();
        return reason == StopReason::finished;
      }));
      const double tolerance = precision == Precision::f32 ? 1e-4 : 1e-12;
      CHECK(same_parameters(networks[0], networks[1]));
      CHECK(relative_distance(networks[0].parameters(), whole.network().parameters(),
                              start.parameters()) < tolerance);
      CHECK(close(last[0].loss, whole.history().back().loss, {tolerance}));
      CHECK(close(last[0].accuracy, whole.history().back().accuracy, {1e-6}));
    }
  }
}

TEST_CASE("all_reduce refuses row weights too small for float") {
  Samples samples;
  samples.weights.assign(40, 1e-60);
  CHECK_THROWS_AS(Trainer(samples.data(), {}, {.all_reduce = [](auto /*values*/) {}}),
                  std::invalid_argument);
}

TEST_CASE("all_reduce is called once for each batch, and its errors reach the caller") {
  const Samples samples;
  int calls = 0;
  Trainer trainer(samples.data(), {},
                  {.learning_rate = 0.01, .batch = 16, .all_reduce = [&](auto /*values*/) {
                     if (++calls > 6) {
                       throw std::runtime_error("the other process has gone");
                     }
                   }});
  trainer.run(2);
  CHECK(calls == 6);
  CHECK_THROWS_WITH(trainer.run(1), "the other process has gone");
}

} // namespace
} // namespace simdnn::test
