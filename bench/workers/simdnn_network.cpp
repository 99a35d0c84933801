#include <chrono>
#include <cstdint>
#include <stdexcept>
#include <utility>

#include "../peak.hpp"
#include "simdnn/model.hpp"
#include "simdnn/trainer.hpp"
#include "worker.hpp"

namespace bench {
namespace {

using namespace simdnn;

template <class Enum>
Enum named(const std::string& text, std::initializer_list<Enum> values) {
  for (const Enum value : values) {
    if (name(value) == text) {
      return value;
    }
  }
  throw std::invalid_argument("unknown name: " + text);
}

Network read_network(const Work& work) {
  Network network;
  network.layers = random_layers(work.sizes, {}, 0);
  network.activation =
      named(work.activation, {Activation::sigmoid, Activation::tanh, Activation::relu});
  network.task = work.regress ? Task::regress : Task::classify;
  network.precision = named(work.precision, {Precision::f32, Precision::f64, Precision::bf16});
  network.set_parameters(input<double>(work, "parameters", 1, network.parameter_count()).values());
  if (work.pixels) {
    const auto inputs = static_cast<std::size_t>(network.inputs());
    network.feature_scaling = {std::vector(inputs, 0.0), std::vector(inputs, 1.0 / 255)};
  }
  return network;
}

/// A data set with the memory that it refers to.
template <class Feature>
struct Samples {
  explicit Samples(const Work& work) : features(input<Feature>(work, "x", work.m, work.sizes[0])) {
    data.features = std::as_const(features).view();
    if (work.regress) {
      targets = input<double>(work, "y", work.m, work.sizes.back());
      data.targets = targets;
    } else {
      labels = input<std::int32_t>(work, "y", 1, work.m);
      data.labels = labels.values();
      data.classes = work.sizes.back();
    }
  }

  Matrix<Feature> features;
  Matrix<std::int32_t> labels;
  Matrix<double> targets;
  Dataset data;
};

template <class Feature>
Job train(const Work& work) {
  const auto samples = std::make_shared<Samples<Feature>>(work);
  TrainOptions options;
  options.start = read_network(work);
  options.precision = options.start->precision;
  options.optimizer = named(work.optimizer, {Optimizer::sgd, Optimizer::adam, Optimizer::lbfgs});
  if (options.optimizer != Optimizer::lbfgs) {
    options.learning_rate = work.rate;
  }
  options.batch = work.batch > 0 ? work.batch : full_batch;
  options.epochs = work.epochs;
  options.dropout = work.dropout;
  options.l2 = work.l2;

  const auto trainer = std::make_shared<std::optional<Trainer>>();
  const auto construct = [=] { trainer->emplace(samples->data, Dataset{}, options); };
  Job job;
  job.output = [=] { return trainer->value().network().parameters(); };
  if (work.kind == "fit") {
    job.run = [=] {
      construct();
      trainer->value().run();
    };
    return job;
  }
  const auto start = std::chrono::steady_clock::now();
  construct();
  job.prepare_seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  job.run = [trainer, samples, epochs = work.epochs] { trainer->value().run(epochs); };
  return job;
}

template <class T>
Job predict_all(const Work& work) {
  const auto result = std::make_shared<Matrix<double>>();
  return job_writing(result,
                     [result, samples = std::make_shared<Samples<T>>(work),
                      network = read_network(work)] { *result = predict(network, samples->data); });
}

template <class T>
Job predict_one(const Work& work) {
  const Model<T> model(read_network(work));
  const auto result = std::make_shared<Matrix<T>>(1, model.outputs());
  return job_writing(result, [model, result, row = input<T>(work, "x", 1, model.inputs()),
                              workspace = typename Model<T>::Workspace(model)]() mutable {
    model.predict(row.values(), result->values(), workspace, Output::last_layer);
  });
}

} // namespace

std::string library_version() {
  return std::string(version()) + ", " + std::string(name(default_context().isa()));
}

Job prepare(const Work& work) {
  return in_precision(work, [&]<class T>(T) {
    if (work.kind == "infer") {
      return predict_one<T>(work);
    }
    Job job = work.kind == "predict" ? predict_all<T>(work)
              : work.pixels          ? train<std::uint8_t>(work)
                                     : train<T>(work);
    job.peak_gflops = peak_gflops<T>();
    return job;
  });
}

} // namespace bench
