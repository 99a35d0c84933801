#include "nn/networks.hpp"
#include "nn/reference_network.hpp"
#include "simdnn/model.hpp"
#include "support/concurrently.hpp"
#include "support/reference.hpp"

namespace simdnn::test {
namespace {

Matrix<double> expected_predictions(const Network& network, const Dataset& data) {
  Matrix<double> outputs = reference::forward(network, data);
  const Matrix<double> logarithms = reference::log_softmax(outputs);
  const Scaling& scaling = network.target_scaling;
  for (Index row = 0; row < outputs.rows(); ++row) {
    for (Index col = 0; col < outputs.cols(); ++col) {
      outputs(row, col) = network.task == Task::classify
                              ? std::exp(logarithms(row, col))
                              : outputs(row, col) / scaling.factor[col] + scaling.offset[col];
    }
  }
  return outputs;
}

template <class T>
Matrix<T> predict_batch(const Model<T>& model, const Features& features, Index rows,
                        Output output = Output::prediction) {
  typename Model<T>::Workspace workspace(model);
  Matrix<T> outputs(rows, model.outputs(), not_a_number<T>);
  model.predict(features, outputs.view(), workspace, output);
  return outputs;
}

template <class T>
Matrix<T> predict_row_by_row(const Model<T>& model, const Matrix<T>& features, Output output) {
  typename Model<T>::Workspace workspace(model);
  Matrix<T> outputs(features.rows(), model.outputs(), not_a_number<T>);
  for (Index row = 0; row < features.rows(); ++row) {
    model.predict(std::span(&features(row, 0), features.cols()),
                  std::span(&outputs(row, 0), outputs.cols()), workspace, output);
  }
  return outputs;
}

template <class T>
void check_model(const SampleShape& shape, const TrainOptions& options) {
  INFO(shape.rows, " rows, ", shape.cols, " inputs, ", shape.outputs, " outputs, ",
       std::string(name(options.activation)));
  const Samples samples(shape);
  const Network network = network_with_biases(options, samples.data());
  const Matrix<T> features = converted<T>(samples.features);
  for (const Output output : {Output::prediction, Output::last_layer}) {
    const Matrix<double> expected = output == Output::prediction
                                        ? expected_predictions(network, samples.data())
                                        : reference::forward(network, samples.data());
    on_every_isa([&](const Context& context) {
      const Model<T> model(network, context);
      const Matrix<T> batch = predict_batch(model, features.view(), shape.rows, output);
      CHECK(all_close(batch, expected, {128 * epsilon<T>, 32 * epsilon<T>}));
      CHECK(same_bits(predict_row_by_row(model, features, output), batch));
      CHECK(same_bits(predict_batch(model, features.view().row_range(1, 3), 3, output),
                      batch.view().row_range(1, 3)));
      CHECK(same_bits(predict_batch(model, samples.features.view(), shape.rows, output), batch));
    });
  }
}

TEST_CASE_TEMPLATE("Model: matches the reference, with the same bits alone and in a batch", T,
                   float, double) {
  for (const Activation activation : all_activations) {
    check_model<T>({.rows = 21, .cols = 4}, {.hidden = {{8}}, .activation = activation});
  }
  check_model<T>({.rows = 300, .cols = 7, .outputs = 37}, {.hidden = std::vector<Index>{}});
  check_model<T>({.rows = 19, .cols = 64, .outputs = 1, .task = Task::regress},
                 {.hidden = {{64, 64}}});
  check_model<T>(
      {.rows = 9, .cols = 1100, .outputs = 10, .density = 0.2},
      {.hidden = {{67, 1, 300}}, .activation = Activation::tanh, .scale = ScaleMode::max});
}

TEST_CASE_TEMPLATE("Model: probabilities keep their bits for any number of classes", T, float,
                   double) {
  for (Index classes = 2; classes <= 34; ++classes) {
    check_model<T>({.rows = 35, .cols = 3, .outputs = classes}, {.hidden = std::vector<Index>{}});
  }
}

TEST_CASE("Model: is built from plain arrays, and scales raw features itself") {
  const std::array<double, 4> weights{1, 2, 3, 4};
  Network network{.layers = {{Matrix<double>(MatrixView(weights.data(), 2, 2)), {0.5, -0.5}}},
                  .task = Task::regress,
                  .feature_scaling = {{1.7e9, 0}, {1, 0.5}},
                  .target_scaling = {{100, 0}, {0.5, 1}}};
  const Model<float> model(network);
  network = {};
  const std::array<double, 2> raw{1.7e9 + 1, 4};
  CHECK(all_close(predict_batch(model, as_row(raw), 1), as_row(std::array{111.0, 10.5}), {}));
}

TEST_CASE("Model: many threads share one") {
  const Samples samples({.rows = 200, .cols = 30});
  const Model<double> model(network_with_biases({}, samples.data()));
  const Matrix<double> expected = predict_batch(model, samples.features.view(), 200);
  CHECK(holds_on_threads(6, [&](int /*thread*/) {
    return predict_row_by_row(model, samples.features, Output::prediction) == expected &&
           predict_batch(model, samples.features.view(), 200) == expected;
  }));
}

TEST_CASE("Model: refuses wrong sizes, a broken network and too small a workspace") {
  const Samples samples;
  const Model<double> model(starting_network({.hidden = {{2}}}, samples.data()));
  Model<double>::Workspace workspace(model);
  std::vector<double> three(3);
  std::vector<double> five(5);
  Matrix<double> outputs(39, 3);
  CHECK_THROWS_AS(model.predict(three, three, workspace), std::invalid_argument);
  CHECK_THROWS_AS(model.predict(five, five, workspace), std::invalid_argument);
  CHECK_THROWS_AS(model.predict(samples.features.view(), outputs.view(), workspace),
                  std::invalid_argument);
  CHECK_THROWS_AS(Model<double>(Network{}), std::invalid_argument);
  const Model<double> wide(starting_network({.hidden = {{100'000}}}, samples.data()));
  CHECK_THROWS_AS(wide.predict(five, three, workspace), std::invalid_argument);
}

TEST_CASE("predict: follows the selection, needs no labels, and has a Model's bits") {
  const Samples samples({.rows = 3000, .cols = 40});
  const Network network = network_with_biases({.hidden = {{50}}}, samples.data());
  const Dataset unlabelled{.features = samples.features.view()};
  on_every_isa([&](const Context& context) {
    const Matrix<double> expected = converted<double>(
        predict_batch(Model<float>(network, context), samples.features.view(), 3000));
    CHECK(same_bits(predict(network, unlabelled, Output::prediction, threaded(context)), expected));
    CHECK(same_bits(
        predict(network, unlabelled.subset(row_range(2000, 7)), Output::prediction, context),
        expected.view().row_range(2000, 7)));
  });
  CHECK(predict(network, unlabelled.subset({})).rows() == 0);
}

TEST_CASE("predict: a feature that is not finite is an error that names its row") {
  Samples samples({.rows = 500});
  const Network network = starting_network({.activation = Activation::tanh}, samples.data());
  for (const double bad : {not_a_number<double>, infinity<double>}) {
    samples.features(321, 4) = bad;
    CHECK(contains(message_of<std::invalid_argument>([&] { predict(network, samples.data()); }),
                   "row 321"));
  }
}

TEST_CASE("predict: checks just the features that it reads, in any layout") {
  Samples samples({.rows = 100, .cols = 6});
  const Network network = starting_network({.activation = Activation::tanh}, samples.data());
  const auto message_for = [&](const Dataset& data) {
    return message_of<std::invalid_argument>([&] { predict(network, data); });
  };

  // Column by column, and row by row with a gap that holds NaN.
  Matrix<float> memory(100, 7, not_a_number<float>);
  for (const MatrixView<float>& view : {MatrixView<float>(&memory(0, 0), 100, 6, 1, 100),
                                        MatrixView<float>(&memory(0, 0), 100, 6, 7)}) {
    std::ranges::fill(memory.values(), not_a_number<float>);
    for (Index i = 0; i < view.rows * view.cols; ++i) {
      view(i / view.cols, i % view.cols) = -1;
    }
    const Dataset data{.features = MatrixView<const float>(view)};
    const Matrix<double> expected = predict(network, data);
    view(99, 5) = -infinity<float>;
    CHECK(contains(message_for(data), "row 99"));
    CHECK(contains(message_for(data.subset(std::vector<Index>{3, 99})), "row 99"));
    CHECK(same_bits(predict(network, data.subset(std::vector<Index>{98, 0})),
                    expected.view().row_range(0, 2)));
  }
}

} // namespace
} // namespace simdnn::test
