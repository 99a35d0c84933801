#include <fstream>
#include <iterator>
#include <sstream>

#include "nn/networks.hpp"

namespace simdnn::test {
namespace {

/// One line of the file that pytorch_reference.py prints.
std::vector<double> reference_values(const std::string& wanted) {
  std::ifstream file(SIMDNN_PYTORCH_REFERENCE);
  for (std::string line; std::getline(file, line);) {
    std::istringstream words(line);
    if (std::string key; words >> key && key == wanted) {
      return {std::istream_iterator<double>(words), {}};
    }
  }
  throw std::runtime_error("no reference values for " + wanted);
}

void check_against_pytorch(const std::string& run, Task task, TrainOptions options) {
  const std::vector<double> features = reference_values("features");
  const std::vector<double> targets = reference_values("targets");
  const std::vector<double> start = reference_values("start");
  const std::vector<std::int32_t> labels{0, 1, 2, 0, 1, 2, 0, 1, 2, 0};
  Dataset data{.features = MatrixView(features.data(), 10, 4)};
  if (task == Task::regress) {
    data.targets = {targets.data(), 10, 3};
  } else {
    data.labels = labels;
    data.classes = 3;
  }
  options.start = {.layers = random_layers(std::array<Index, 3>{4, 5, 3}, {}, 0),
                   .activation = options.activation,
                   .task = task};
  options.start->set_parameters(start);
  options.learning_rate = 0.05;
  options.batch = full_batch;
  options.epochs = 12;
  on_every_isa([&](const Context& context) {
    const auto distance = [&](Precision precision) {
      options.precision = precision;
      return relative_distance(trained(data, options, context).parameters(), reference_values(run),
                               start);
    };
    CHECK(distance(Precision::f32) < 1e-4);
    CHECK(distance(Precision::f64) < 1e-10);
  });
}

TEST_CASE("SGD with momentum ends where PyTorch does") {
  check_against_pytorch(
      "sgd", Task::classify,
      {.activation = Activation::tanh, .optimizer = Optimizer::sgd, .momentum = 0.9});
}

TEST_CASE("SGD on squared error with L2 ends where PyTorch does") {
  check_against_pytorch("sgd_regress", Task::regress,
                        {.activation = Activation::sigmoid,
                         .optimizer = Optimizer::sgd,
                         .momentum = 0.9,
                         .l2 = 0.01});
}

TEST_CASE("Adam ends where PyTorch does") {
  check_against_pytorch("adam", Task::classify, {.activation = Activation::relu});
}

TEST_CASE("Adam with L2, decay and a cosine schedule ends where PyTorch does") {
  check_against_pytorch("adam_cosine", Task::classify,
                        {.activation = Activation::gelu,
                         .schedule = Schedule::cosine,
                         .l2 = 0.01,
                         .weight_decay = 0.1});
}

} // namespace
} // namespace simdnn::test
