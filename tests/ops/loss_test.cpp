#include <algorithm>
#include <functional>

#include "ops/row_shapes.hpp"
#include "simdnn/loss.hpp"
#include "support/reference.hpp"

namespace simdnn::test {
namespace {

struct Expected {
  Loss loss;
  Matrix<double> gradient;
};

/// From each element's share of its row's loss, and that share's derivative.
Expected weighted_mean(const Matrix<double>& losses, Matrix<double> slopes,
                       std::span<const double> weights) {
  const auto weight = [&](Index row) { return weights.empty() ? 1 : weights[row]; };
  double total = 0;
  for (Index row = 0; row < losses.rows(); ++row) {
    total += weight(row);
  }
  double mean = 0;
  for (Index row = 0; row < losses.rows(); ++row) {
    const double share = total == 0 ? 0 : weight(row) / total;
    for (Index col = 0; col < losses.cols(); ++col) {
      mean += share * losses(row, col);
      slopes(row, col) *= share;
    }
  }
  return {{mean, 0}, slopes};
}

Expected cross_entropy(const Matrix<double>& logits, const Matrix<double>& targets,
                       std::span<const double> weights) {
  Matrix<double> losses = reference::log_softmax(logits);
  Matrix<double> slopes = exponentials(losses);
  Index hits = 0;
  for (Index row = 0; row < logits.rows(); ++row) {
    double mass = 0;
    for (Index col = 0; col < logits.cols(); ++col) {
      mass += targets(row, col);
    }
    for (Index col = 0; col < logits.cols(); ++col) {
      losses(row, col) *= -targets(row, col);
      slopes(row, col) = mass * slopes(row, col) - targets(row, col);
    }
    hits += reference::first_largest(logits, row) == reference::first_largest(targets, row) ? 1 : 0;
  }
  Expected expected = weighted_mean(losses, slopes, weights);
  expected.loss.hits = hits;
  return expected;
}

Matrix<double> one_hot(std::span<const std::int32_t> labels, Index classes) {
  Matrix<double> targets(std::ssize(labels), classes);
  for (Index row = 0; row < targets.rows(); ++row) {
    targets(row, labels[row]) = 1;
  }
  return targets;
}

/// None half of the time; otherwise some are 0.
Matrix<double> random_weights(Index rows, Random& random) {
  Matrix<double> weights(1, random.below(2) * rows);
  for (double& weight : weights.values()) {
    weight = static_cast<double>(random.below(5)) / 2;
  }
  return weights;
}

template <class T>
using LossCall = std::function<Loss(Input<T>, MatrixView<T>, InputSpan<T>, const Context&)>;

/// With a gradient, without one, and in place on several threads.
template <class T>
void check_loss(const Matrix<double>& outputs, const Matrix<double>& row_weights,
                const Expected& expected, Random& random, const LossCall<T>& call) {
  const Guarded<T> weights(row_weights);
  const double rows = std::max(static_cast<double>(outputs.rows()), 1.0);
  on_every_isa([&](const Context& context) {
    const Layout layout = random_row_layout(random);
    const Guarded<T> x(outputs, layout);
    const Guarded<T> gradient(unwritten(outputs.rows(), outputs.cols()), layout);
    const Loss loss = call(x, gradient.view(), weights.values(), context);
    CHECK(close(loss.mean, expected.loss.mean, {32 * epsilon<T>, 64 * epsilon<T>}));
    CHECK(loss.hits == expected.loss.hits);
    CHECK(gradient.holds(expected.gradient, {32 * epsilon<T> / rows, 32 * epsilon<T>}));
    CHECK(call(x, {}, weights.values(), context).mean == loss.mean);
    CHECK(call(x, x.view(), weights.values(), threaded(context)).mean == loss.mean);
    CHECK(same_bits(x, gradient));
  });
}

TEST_CASE_TEMPLATE("cross-entropy of labels matches the reference", T, float, double) {
  for_each_row_shape([](Index rows, Index cols, Random& random) {
    // Zeros make ties for the largest logit.
    const Matrix<double> logits = random_matrix(rows, cols, random, 5, cols < 6 ? 0.5 : 1);
    const std::vector<std::int32_t> labels = random_labels(rows, cols, random);
    const Matrix<double> weights = random_weights(rows, random);
    check_loss<T>(logits, weights, cross_entropy(logits, one_hot(labels, cols), weights.values()),
                  random, [&](auto x, auto gradient, auto row_weights, const Context& context) {
                    return softmax_cross_entropy(x, labels, gradient, row_weights, context);
                  });
  });
}

TEST_CASE_TEMPLATE("cross-entropy of soft targets matches the reference", T, float, double) {
  for_each_row_shape([](Index rows, Index cols, Random& random) {
    const Matrix<double> logits = random_matrix(rows, cols, random, 5);
    const Matrix<double> soft = converted<double>(
        converted<T>(exponentials(reference::log_softmax(random_matrix(rows, cols, random, 3)))));
    const Guarded<T> targets(soft, random_row_layout(random));
    const Matrix<double> weights = random_weights(rows, random);
    check_loss<T>(logits, weights, cross_entropy(logits, soft, weights.values()), random,
                  [&](auto x, auto gradient, auto row_weights, const Context& context) {
                    return softmax_cross_entropy<T>(x, targets, gradient, row_weights, context);
                  });
  });
}

TEST_CASE_TEMPLATE("squared error matches the reference", T, float, double) {
  for_each_row_shape([](Index rows, Index cols, Random& random) {
    const Matrix<double> predictions = random_matrix(rows, cols, random);
    const Matrix<double> wanted = random_matrix(rows, cols, random);
    Matrix<double> losses(rows, cols);
    Matrix<double> slopes(rows, cols);
    for (std::size_t i = 0; i < losses.values().size(); ++i) {
      const double error = predictions.values()[i] - wanted.values()[i];
      losses.values()[i] = error * error / static_cast<double>(cols);
      slopes.values()[i] = 2 * error / static_cast<double>(cols);
    }
    const Guarded<T> targets(wanted, random_row_layout(random));
    const Matrix<double> weights = random_weights(rows, random);
    check_loss<T>(predictions, weights, weighted_mean(losses, slopes, weights.values()), random,
                  [&](auto x, auto gradient, auto row_weights, const Context& context) {
                    return squared_error<T>(x, targets, gradient, row_weights, context);
                  });
  });
}

TEST_CASE_TEMPLATE("cross-entropy of extreme logits is finite and right", T, float, double) {
  struct Case {
    T at_label;
    T elsewhere;
    bool certain;
  };
  on_every_isa([](const Context& context) {
    for (const Index cols : {2, 10, 37}) {
      for (const Case& extreme :
           {Case{1e4, -1e4, true}, {3, -infinity<T>, true}, {-1e4, 1e4, false}}) {
        INFO(cols, " classes; ", extreme.at_label, " against ", extreme.elsewhere);
        const std::vector<std::int32_t> labels(19, 1);
        const Matrix<T> targets = converted<T>(one_hot(labels, cols));
        Matrix<T> logits(19, cols, extreme.elsewhere);
        for (Index row = 0; row < 19; ++row) {
          logits(row, 1) = extreme.at_label;
        }
        const Expected expected =
            extreme.certain ? Expected{{0, 19}, Matrix<double>(19, cols)}
                            : cross_entropy(converted<double>(logits), one_hot(labels, cols), {});
        Matrix<T> gradient(19, cols);
        const auto check = [&](Loss loss) {
          CHECK(close(loss.mean, expected.loss.mean, {0, 8 * epsilon<T>}));
          CHECK(loss.hits == expected.loss.hits);
          CHECK(all_close(gradient, expected.gradient, {0, 8 * epsilon<T>}));
        };
        check(softmax_cross_entropy(logits, labels, gradient.view(), {}, context));
        check(softmax_cross_entropy(logits, targets, gradient.view(), {}, context));
      }
    }
  });
}

TEST_CASE_TEMPLATE("a NaN logit gives a NaN loss", T, float, double) {
  on_every_isa([](const Context& context) {
    for (const Index cols : {3, 37}) {
      for (Index col = 0; col < cols; ++col) {
        Matrix<T> logits(5, cols);
        logits(4, col) = not_a_number<T>;
        const std::vector<std::int32_t> labels(5, 1);
        CHECK(std::isnan(softmax_cross_entropy<T>(logits, labels, {}, {}, context).mean));
      }
    }
  });
}

TEST_CASE("a label out of range is an error that names its row") {
  const Matrix<float> logits(40, 3);
  for (const std::int32_t label : {-1, 3, INT32_MAX, INT32_MIN}) {
    std::vector<std::int32_t> labels(40);
    labels[37] = label;
    CHECK(contains(message_of<std::invalid_argument>(
                       [&] { softmax_cross_entropy<float>(logits, labels, {}); }),
                   "row 37"));
  }
}

TEST_CASE("losses refuse sizes that disagree, and bad weights") {
  const Matrix<float> x(2, 3);
  Matrix<float> other(3, 3);
  const std::vector<std::int32_t> labels(2);
  CHECK_THROWS_AS(softmax_cross_entropy<float>(other, labels, {}), std::invalid_argument);
  CHECK_THROWS_AS(softmax_cross_entropy(x, labels, other.view()), std::invalid_argument);
  CHECK_THROWS_AS(softmax_cross_entropy<float>(x, other, {}), std::invalid_argument);
  CHECK_THROWS_AS(squared_error<float>(x, other, {}), std::invalid_argument);
  for (const std::vector<float>& weights :
       {std::vector<float>{1}, {1, -1}, {1, not_a_number<float>}}) {
    CHECK_THROWS_AS(softmax_cross_entropy<float>(x, labels, {}, weights), std::invalid_argument);
    CHECK_THROWS_AS(squared_error<float>(x, x, {}, weights), std::invalid_argument);
  }
}

TEST_CASE("rows that weigh nothing give a loss and a gradient of 0") {
  const std::vector<std::int32_t> labels(2);
  const std::vector<float> weights(2);
  Matrix<float> x(2, 3, 1);
  CHECK(softmax_cross_entropy(x, labels, x.view(), weights).mean == 0);
  CHECK(all_close(x, Matrix<double>(2, 3), {}));
}

} // namespace
} // namespace simdnn::test
