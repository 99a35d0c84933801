// One full-batch epoch of 784-64-10, and the preparation of its data. Items are samples.

#include <cstdlib>
#include <exception>

#include "simdnn/io/idx.hpp"
#include "simdnn/trainer.hpp"
#include "support.hpp"

namespace bench {
namespace {

using namespace simdnn;
using benchmark::State;

io::Samples dense() {
  io::Samples samples;
  samples.features = random_matrix<float>(60000, 784);
  samples.classes = 10;
  for (int row = 0; row < 60000; ++row) {
    samples.labels.push_back(row % 10);
  }
  return samples;
}

io::Samples images(const char* variable, const char* usual_folder) {
  const char* folder = std::getenv(variable);
  return io::read_idx(folder != nullptr ? folder : usual_folder).train;
}

io::Samples mnist() {
  return images("SIMDNN_MNIST", "data/mnist");
}
io::Samples fashion() {
  return images("SIMDNN_FASHION", "/usr/share/datasets/fashion-mnist");
}

constexpr Index hidden = 64;

Trainer make_trainer(const Dataset& data) {
  TrainOptions options;
  options.hidden = {hidden};
  options.activation = Activation::sigmoid;
  options.optimizer = Optimizer::sgd;
  options.learning_rate = 0.1;
  options.batch = full_batch;
  return {data, {}, options};
}

/// Google Benchmark calls a function several times; the data is loaded once.
template <io::Samples (&load)()>
std::optional<Dataset> loaded(State& state) {
  try {
    static const io::Samples samples = load();
    return samples.dataset();
  } catch (const std::exception& error) {
    state.SkipWithError(error.what());
    return {};
  }
}

template <io::Samples (&load)()>
void prepare(State& state) {
  if (const auto data = loaded<load>(state)) {
    time_items(state, data->rows(), [&] { make_trainer(*data); });
  }
}

template <io::Samples (&load)()>
void epoch(State& state) {
  if (const auto data = loaded<load>(state)) {
    Trainer trainer = make_trainer(*data);
    // Two products with the first layer's weights, and three with the second's.
    const Index flops = 2 * data->rows() * hidden * (2 * data->cols() + 3 * data->classes);
    time_arithmetic<float>(state, flops, [&] { trainer.run(1); });
    state.SetItemsProcessed(state.iterations() * data->rows());
  }
}

void in_milliseconds(benchmark::internal::Benchmark* suite) {
  suite->Unit(benchmark::kMillisecond)->UseRealTime();
}

BENCHMARK(prepare<mnist>)->Apply(in_milliseconds);
BENCHMARK(epoch<mnist>)->Apply(in_milliseconds);
BENCHMARK(prepare<fashion>)->Apply(in_milliseconds);
BENCHMARK(epoch<fashion>)->Apply(in_milliseconds);
BENCHMARK(prepare<dense>)->Apply(in_milliseconds);
BENCHMARK(epoch<dense>)->Apply(in_milliseconds);

} // namespace
} // namespace bench

BENCHMARK_MAIN();
