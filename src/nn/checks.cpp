#include "simdnn/checks.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>

#include "nn/compatible.hpp"
#include "nn/strata.hpp"
#include "simdnn/model.hpp"
#include "simdnn/objective.hpp"
#include "simdnn/trainer.hpp"

namespace simdnn {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();
constexpr Index sample_rows = 256;
constexpr Index few_rows = 8;
constexpr double fitted_loss = 0.05;

Check judge(std::string name, double value, double limit, std::string detail) {
  return {std::move(name), value < limit, value, limit, std::move(detail)};
}

/// Without row weights, which a few rows might lack altogether.
Dataset sample(const Dataset& data, std::uint64_t seed) {
  require(data.rows() > 0, "there are no rows to check");
  Random random(seed, Random::Stream::checks);
  Dataset rows = data.subset(draw_across_classes(data, sample_rows, random));
  rows.weights = {};
  return rows;
}

/// Shrinks the last layer until no output on these rows exceeds `size`.
void shrink_outputs(Network& network, const Dataset& rows, double size, const Context& context) {
  Layer& last = network.layers.back();
  std::ranges::fill(last.bias, 0.0);
  const Matrix<double> outputs = predict(network, rows, Output::last_layer, context);
  double largest = size;
  for (const double output : outputs.values()) {
    largest = std::max(largest, std::abs(output));
  }
  for (double& weight : last.weights.values()) {
    weight *= size / largest;
  }
}

double mean_square_of_targets(const Dataset& rows, const Scaling& scaling) {
  double sum = 0;
  for (Index row = 0; row < rows.rows(); ++row) {
    for (Index col = 0; col < rows.outputs(); ++col) {
      const double raw = rows.targets(rows.source_row(row), col);
      const double scaled =
          scaling.empty() ? raw : (raw - scaling.offset[col]) * scaling.factor[col];
      sum += scaled * scaled;
    }
  }
  return sum / static_cast<double>(rows.rows() * rows.outputs());
}

double squared_distance(const Dataset& data, const Scaling& scaling, Index a, Index b) {
  return std::visit(
      [&](auto features) {
        double sum = 0;
        for (Index col = 0; col < features.cols; ++col) {
          const double first = features(data.source_row(a), col);
          const double gap = (first - features(data.source_row(b), col)) * scaling.factor[col];
          sum += gap * gap;
        }
        return sum;
      },
      data.features);
}

/// Each class in turn gives its row that is farthest from those chosen. Nothing could fit equal
/// rows with different labels, and nearly equal ones would take too long.
Dataset distinct_rows(const Dataset& data, std::uint64_t seed) {
  const Dataset pool = sample(data, seed);
  const Scaling scaling = fit_feature_scaling(pool, ScaleMode::standard);
  Random random(seed, Random::Stream::checks);
  const Strata strata = shuffled_strata(pool, random);
  const std::vector<Index> order = permutation(std::ssize(strata), random);
  std::vector<double> nearest(pool.rows(), unbounded);
  std::vector<Index> chosen;
  for (std::size_t turn = 0; turn < few_rows * order.size() && chosen.size() < few_rows; ++turn) {
    const std::vector<Index>& rows = strata[order[turn % order.size()]];
    const auto farthest =
        std::ranges::max_element(rows, [&](Index a, Index b) { return nearest[a] < nearest[b]; });
    if (farthest != rows.end() && nearest[*farthest] > 0) {
      chosen.push_back(*farthest);
      for (Index row = 0; row < pool.rows(); ++row) {
        nearest[row] = std::min(nearest[row], squared_distance(pool, scaling, row, *farthest));
      }
    }
  }
  return pool.subset(chosen);
}

Check fit(const Dataset& data, const TrainOptions& options, const Context& context) {
  const Dataset rows = distinct_rows(data, options.seed);
  Trainer trainer(rows, {}, options, context);
  try {
    trainer.run([](const Epoch& epoch) { return !(epoch.loss < fitted_loss); });
  } catch (const DivergenceError& error) {
    return judge("fit a few rows", unbounded, fitted_loss, error.what());
  }
  const Epoch& last = trainer.history().back();
  return judge(
      "fit a few rows", last.loss, fitted_loss,
      std::format("loss {:.3} on {} rows after {} steps", last.loss, rows.rows(), last.number));
}

Check describe(const GradientCheck& result, double tolerance) {
  std::string detail =
      std::format("relative error {:.2} over {} parameters", result.relative_error, result.checked);
  if (result.skipped > 0) {
    detail += message("; ", result.skipped, " more lie on a kink or are lost in rounding");
  }
  return {"gradient", result.passed, result.relative_error, tolerance, detail};
}

} // namespace

Check check_initial_loss(const Network& network, const Dataset& data, std::uint64_t seed,
                         const Context& context) {
  require_compatible(network, data);
  const Dataset rows = sample(data, seed);
  Network quiet = network;
  shrink_outputs(quiet, rows, 1e-3, context);
  Objective objective(quiet, rows, {.precision = network.precision}, context);
  const double loss = objective(quiet.parameters(), {});

  const bool classifies = network.task == Task::classify;
  const double expected = classifies ? std::log(static_cast<double>(data.classes))
                                     : mean_square_of_targets(rows, network.target_scaling);
  return judge("initial loss", std::abs(loss - expected) / std::max(expected, 1.0), 0.01,
               std::format("{:.4f} with near-zero output weights; {} is {:.4f}", loss,
                           classifies ? message("ln ", data.classes) : "the targets' mean square",
                           expected));
}

Check check_probabilities(const Network& network, const Dataset& data, std::uint64_t seed,
                          const Context& context) {
  require_compatible(network, data);
  require(network.task == Task::classify, "only a classifier gives probabilities");
  const Matrix<double> probabilities =
      predict(network, sample(data, seed), Output::prediction, context);
  double worst = 0;
  for (Index row = 0; row < probabilities.rows(); ++row) {
    double sum = 0;
    for (Index col = 0; col < probabilities.cols(); ++col) {
      // A negative value or a NaN makes the sum infinite.
      sum += probabilities(row, col) >= 0 ? probabilities(row, col) : unbounded;
    }
    worst = std::max(worst, std::abs(sum - 1));
  }
  return judge("probabilities", worst, 1e-4,
               std::format("sums of {} rows are within {:.2} of 1", probabilities.rows(), worst));
}

Check check_fits_few_rows(const Dataset& data, const TrainOptions& options,
                          const Context& context) {
  constexpr Index wide = 128;
  const TrainOptions given = resolve(options, data);
  TrainOptions fitting{.hidden = given.hidden,
                       .activation = given.activation,
                       .scale = ScaleMode::standard,
                       .optimizer = Optimizer::adam,
                       .learning_rate = 0.01,
                       .batch = full_batch,
                       .epochs = 3000,
                       .seed = given.seed,
                       .precision = given.precision,
                       .zero_skipping = given.zero_skipping};
  if (Check own = fit(data, fitting, context); own.passed) {
    return own;
  }
  // A narrow or linear network can fail though the code is right.
  fitting.hidden = {wide};
  fitting.epochs = 20000;
  if (fitting.activation == Activation::identity) {
    fitting.activation = Activation::relu;
  }
  Check stand_in = fit(data, fitting, context);
  stand_in.detail += message(", with one layer of ", wide, " units: the given layers fell short");
  return stand_in;
}

std::vector<Check> run_checks(const Dataset& train, const TrainOptions& options,
                              const Context& context) {
  const TrainOptions resolved = resolve(options, train);
  const Network network = initial_network(resolved, train);
  std::vector<Check> checks{check_initial_loss(network, train, resolved.seed, context)};
  if (network.task == Task::classify) {
    checks.push_back(check_probabilities(network, train, resolved.seed, context));
  }
  const GradientCheckOptions gradient{.seed = resolved.seed};
  checks.push_back(
      describe(check_gradient(network, train, resolved, gradient, context), gradient.tolerance));
  checks.push_back(check_fits_few_rows(train, resolved, context));
  return checks;
}

} // namespace simdnn
