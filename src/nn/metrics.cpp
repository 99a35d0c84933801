#include "simdnn/metrics.hpp"

#include <algorithm>
#include <cmath>

#include "nn/compatible.hpp"
#include "nn/memory_limit.hpp"
#include "simdnn/loss.hpp"
#include "simdnn/model.hpp"

namespace simdnn {
namespace {

double ratio(double part, double whole) {
  return whole == 0 ? 0 : part / whole;
}

double share(Index part, Index whole) {
  return ratio(static_cast<double>(part), static_cast<double>(whole));
}

Metrics classification_metrics(const Matrix<double>& logits, const Dataset& data,
                               const Context& context) {
  const Index classes = logits.cols();
  require_memory(static_cast<double>(classes) * static_cast<double>(classes) * sizeof(Index),
                 "the confusion matrix");
  Metrics metrics;
  metrics.confusion = Matrix<Index>(classes, classes);
  std::vector<std::int32_t> labels(logits.rows());
  std::vector<Index> support(classes);
  std::vector<Index> predicted(classes);
  for (Index row = 0; row < logits.rows(); ++row) {
    const double* first = &logits(row, 0);
    const Index guess = std::max_element(first, first + classes) - first;
    labels[row] = data.labels[data.source_row(row)];
    ++metrics.confusion(labels[row], guess);
    ++support[labels[row]];
    ++predicted[guess];
  }
  Index all_hits = 0;
  for (Index label = 0; label < classes; ++label) {
    const Index hits = metrics.confusion(label, label);
    metrics.per_class.push_back({.precision = share(hits, predicted[label]),
                                 .recall = share(hits, support[label]),
                                 .f1 = share(2 * hits, predicted[label] + support[label]),
                                 .support = support[label]});
    all_hits += hits;
  }
  metrics.accuracy = share(all_hits, logits.rows());
  metrics.loss = softmax_cross_entropy<double>(logits, labels, {}, {}, context).mean;
  return metrics;
}

/// Σ(x − mean)² down a column: exactly 0 for a constant one.
double total_squares(MatrixView<const double> values, Index col) {
  double mean = 0;
  double squares = 0;
  for (Index row = 0; row < values.rows; ++row) {
    const double distance = values(row, col) - mean;
    mean += distance / static_cast<double>(row + 1);
    squares += distance * (values(row, col) - mean);
  }
  return squares;
}

Metrics regression_metrics(const Matrix<double>& outputs, const Scaling& scaling,
                           const Dataset& data, const Context& context) {
  Matrix<double> targets(outputs.rows(), outputs.cols());
  double squared = 0;
  double absolute = 0;
  double explained = 0;
  for (Index col = 0; col < outputs.cols(); ++col) {
    const double offset = scaling.empty() ? 0 : scaling.offset[col];
    const double factor = scaling.empty() ? 1 : scaling.factor[col];
    double residual = 0;
    for (Index row = 0; row < outputs.rows(); ++row) {
      targets(row, col) = (data.targets(data.source_row(row), col) - offset) * factor;
      const double error = outputs(row, col) - targets(row, col);
      residual += error * error;
      absolute += std::abs(error / factor);
    }
    squared += residual / factor / factor;
    const double total = total_squares(targets, col);
    explained += ratio(total - residual, total);
  }
  const auto count = static_cast<double>(outputs.values().size());
  Metrics metrics;
  metrics.loss = squared_error<double>(outputs, targets, {}, {}, context).mean;
  metrics.rmse = std::sqrt(ratio(squared, count));
  metrics.mae = ratio(absolute, count);
  metrics.r2 = explained / static_cast<double>(outputs.cols());
  return metrics;
}

} // namespace

Metrics evaluate(const Network& network, const Dataset& data, const Context& context) {
  require_compatible(network, data);
  const Matrix<double> outputs = predict(network, data, Output::last_layer, context);
  return network.task == Task::classify
             ? classification_metrics(outputs, data, context)
             : regression_metrics(outputs, network.target_scaling, data, context);
}

} // namespace simdnn
