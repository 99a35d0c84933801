#include <algorithm>
#include <cmath>

#include "ops/row_shapes.hpp"
#include "simdnn/gemm.hpp"
#include "simdnn/layer.hpp"
#include "simdnn/network.hpp"
#include "support/reference.hpp"

namespace simdnn::test {
namespace {

Matrix<double> expected_column_sums(const Matrix<double>& x) {
  return reference::product(Matrix<double>(1, x.rows(), 1), x);
}

template <class T>
Tolerance sum_tolerance(Index rows) {
  return {epsilon<T> * static_cast<double>(8 + 2 * rows)};
}

TEST_CASE_TEMPLATE("bias_activation matches the reference, also in place", T, float, double) {
  for_each_row_shape([](Index rows, Index cols, Random& random) {
    const Activation activation = pick(all_activations, random);
    INFO(std::string(name(activation)));
    const Matrix<double> values = random_matrix(rows, cols, random, 4);
    const Matrix<double> offsets = random_matrix(1, random.below(3) == 0 ? 0 : cols, random);
    Matrix<double> expected = values;
    for (Index row = 0; row < rows; ++row) {
      for (Index col = 0; col < cols; ++col) {
        const double offset = offsets.cols() == 0 ? 0 : offsets(0, col);
        expected(row, col) = reference::activate(activation, values(row, col) + offset);
      }
    }
    on_every_isa([&](const Context& context) {
      const Guarded<T> x(values, random_row_layout(random));
      const Guarded<T> y(unwritten(rows, cols), random_row_layout(random));
      const Guarded<T> bias(offsets);
      bias_activation(x, bias.values(), activation, y.view(), context);
      CHECK(y.holds(expected, {4 * epsilon<T>, 4 * epsilon<T>}));
      bias_activation(x, bias.values(), activation, x.view(), threaded(context));
      CHECK(same_bits(x, y));
    });
  });
}

TEST_CASE_TEMPLATE("bias_activation_backward matches the reference, also in place", T, float,
                   double) {
  for_each_row_shape([](Index rows, Index cols, Random& random) {
    const Activation activation = pick(all_activations, random);
    INFO(std::string(name(activation)));
    const Matrix<double> incoming = random_matrix(rows, cols, random);
    const Matrix<double> kept =
        random_matrix(rows, cols, random, derivative_needs_input(activation) ? 6 : 1, 0.9);
    Matrix<double> expected = incoming;
    for (std::size_t i = 0; i < kept.values().size(); ++i) {
      expected.values()[i] *= reference::derivative(activation, kept.values()[i]);
    }
    on_every_isa([&](const Context& context) {
      const Guarded<T> dy(incoming, random_row_layout(random));
      const Guarded<T> saved(kept, random_row_layout(random));
      const Guarded<T> dx(unwritten(rows, cols), random_row_layout(random));
      const Guarded<T> dbias(unwritten(1, cols));
      bias_activation_backward(dy, saved, activation, dx.view(), dbias.values(), context);
      CHECK(dx.holds(expected, {8 * epsilon<T>}));
      CHECK(dbias.holds(expected_column_sums(expected), sum_tolerance<T>(rows)));
      bias_activation_backward(dy, saved, activation, dy.view(), {}, threaded(context));
      CHECK(same_bits(dy, dx));
    });
  });
}

TEST_CASE_TEMPLATE("column_sums matches the reference", T, float, double) {
  for_each_row_shape([](Index rows, Index cols, Random& random) {
    const Matrix<double> values = random_matrix(rows, cols, random);
    const Guarded<T> x(values, random_row_layout(random));
    on_every_isa([&](const Context& context) {
      const Guarded<T> sums(unwritten(1, cols));
      const Guarded<T> again(unwritten(1, cols));
      column_sums(x, sums.values(), context);
      column_sums(x, again.values(), threaded(context));
      CHECK(sums.holds(expected_column_sums(values), sum_tolerance<T>(rows)));
      CHECK(same_bits(again, sums));
    });
  });
}

TEST_CASE_TEMPLATE("softmax, log_softmax and exp match the reference", T, float, double) {
  for_each_row_shape([](Index rows, Index cols, Random& random) {
    const Matrix<double> values = random_matrix(rows, cols, random, 6);
    const Matrix<double> logarithms = reference::log_softmax(values);
    const auto check = [&](auto operation, const Matrix<double>& expected, Tolerance tolerance) {
      on_every_isa([&](const Context& context) {
        const Guarded<T> x(values, random_row_layout(random));
        const Guarded<T> y(unwritten(rows, cols), random_row_layout(random));
        operation(x, y.view(), context);
        CHECK(y.holds(expected, tolerance));
        operation(x, x.view(), threaded(context));
        CHECK(x.holds(expected, tolerance));
      });
    };
    check(&log_softmax<T>, logarithms, {32 * epsilon<T>, 4 * epsilon<T>});
    check(&softmax<T>, exponentials(logarithms), {0, 64 * epsilon<T>});
    check(&simdnn::exp<T>, exponentials(values), {0, 4 * epsilon<T>});
  });
}

TEST_CASE_TEMPLATE("softmax is stable for huge logits and for −∞", T, float, double) {
  const T largest = std::numeric_limits<T>::max();
  on_every_isa([&](const Context& context) {
    for (const Index cols : {2, 10, 37}) {
      for (const auto [low, high] :
           {std::array<T, 2>{-1e4, 1e4}, {-2e4, -1e4}, {-infinity<T>, 0}, {-largest, largest}}) {
        Matrix<T> logits(19, cols, low);
        Matrix<double> expected(19, cols);
        for (Index row = 0; row < 19; ++row) {
          logits(row, row % cols) = high;
          expected(row, row % cols) = 1;
        }
        Matrix<T> result(19, cols);
        softmax(logits, result.view(), context);
        CHECK(all_close(result, expected, {}));
        log_softmax(logits, result.view(), context);
        CHECK(result(0, 0) == 0);
        CHECK(result(0, 1) == low - high);
      }
    }
  });
}

TEST_CASE_TEMPLATE("activations reach their limits, alone and fused", T, float, double) {
  on_every_isa([](const Context& context) {
    for (const T size : {T{200}, T{1e4}, std::numeric_limits<T>::max(), infinity<T>}) {
      for (const Activation activation : all_activations) {
        for (const T value : {size, -size}) {
          INFO(std::string(name(activation)), " of ", value);
          const double limit = activation == Activation::gelu
                                   ? std::max<double>(value, 0)
                                   : reference::activate(activation, value);
          const Matrix<T> x(1, 19, value);
          Matrix<T> y(1, 19);
          bias_activation(x, {}, activation, y.view(), context);
          CHECK(all_close(y, Matrix<double>(1, 19, limit), {1e-37}));
          gemm(Matrix<T>(1, 1, 1), x, y.view(), {.activation = activation}, context);
          CHECK(all_close(y, Matrix<double>(1, 19, limit), {1e-37}));
        }
      }
    }
  });
}

TEST_CASE_TEMPLATE("a NaN passes through every activation, at every position", T, float, double) {
  on_every_isa([](const Context& context) {
    for (const Activation activation : all_activations) {
      for (Index length = 1; length <= 33; ++length) {
        INFO(std::string(name(activation)), ", length ", length);
        // Row i has its NaN in column i.
        Matrix<T> x(length, length, 0.5);
        for (Index i = 0; i < length; ++i) {
          x(i, i) = not_a_number<T>;
        }
        Matrix<T> alone(length, length);
        Matrix<T> fused = x;
        Matrix<T> powers(length, length);
        bias_activation(x, {}, activation, alone.view(), context);
        gemm(Matrix<T>(length, 1), Matrix<T>(1, length), fused.view(),
             {.beta = 1, .activation = activation}, context);
        exp(x, powers.view(), context);
        const auto both_or_neither = [](T a, T b) { return std::isnan(a) == std::isnan(b); };
        for (const Matrix<T>* result : {&alone, &fused, &powers}) {
          CHECK(std::equal(x.values().begin(), x.values().end(), result->values().begin(),
                           both_or_neither));
        }
      }
    }
  });
}

TEST_CASE_TEMPLATE("dropout's mask depends on the seed and the position alone", T, float, double) {
  constexpr Index rows = 700;
  constexpr Index cols = 301;
  const Matrix<T> ones(rows, cols, 1);
  Matrix<T> mask(rows, cols);
  dropout(ones, 0.75, 7, mask.view(), every_isa().front());
  const auto kept = std::ranges::count(mask.values(), T{4});
  CHECK(kept + std::ranges::count(mask.values(), T{0}) == rows * cols);
  CHECK(close(static_cast<double>(kept) / (rows * cols), 0.25, {0.005}));

  // No column is favoured, and neighbouring rows and seeds are independent.
  CHECK(all_close(expected_column_sums(converted<double>(mask)), Matrix<double>(1, cols, rows),
                  {.relative = 0.35}));
  Matrix<T> other(rows, cols);
  dropout(ones, 0.75, 8, other.view());
  const auto overlap = [&](const Matrix<T>& second, Index shift) {
    double sum = 0;
    for (Index i = shift; i < rows * cols; ++i) {
      sum += mask.values()[i] * second.values()[i - shift];
    }
    return sum / (rows * cols);
  };
  CHECK(close(overlap(other, 0), 1, {0.05}));
  CHECK(close(overlap(mask, 1), 1, {0.05}));
  CHECK(close(overlap(mask, cols), 1, {0.05}));

  on_every_isa([&](const Context& context) {
    const Guarded<T> x(Matrix<double>(rows, cols, 1), {.gap = 3});
    dropout(x, 0.75, 7, x.view(), threaded(context));
    CHECK(x.holds(converted<double>(mask), {}));
    dropout(ones, 0, 7, other.view(), context);
    CHECK(same_bits(other, ones));
  });
}

TEST_CASE("row-wise operations refuse shapes and rates that do not fit") {
  const Matrix<float> x(2, 3);
  Matrix<float> y(2, 3);
  Matrix<float> other(3, 2);
  std::vector<float> two(2);
  const std::string error = message_of<std::invalid_argument>([&] { softmax(x, other.view()); });
  CHECK(contains(error, "2x3"));
  CHECK(contains(error, "3x2"));
  CHECK_THROWS_AS(log_softmax(x, other.view().transposed()), std::invalid_argument);
  CHECK_THROWS_AS(bias_activation(x, two, Activation::tanh, y.view()), std::invalid_argument);
  CHECK_THROWS_AS(bias_activation_backward(x, other, Activation::tanh, y.view()),
                  std::invalid_argument);
  CHECK_THROWS_AS(bias_activation_backward(x, x, Activation::tanh, y.view(), two),
                  std::invalid_argument);
  CHECK_THROWS_AS(column_sums<float>(x, two), std::invalid_argument);
  for (const double rate : {-0.1, 1.0, not_a_number<double>}) {
    CHECK_THROWS_AS(dropout(x, rate, 0, y.view()), std::invalid_argument);
  }
}

} // namespace
} // namespace simdnn::test
