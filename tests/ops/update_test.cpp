#include <cmath>

#include "ops/guarded.hpp"
#include "simdnn/update.hpp"

namespace simdnn::test {
namespace {

constexpr std::array<Index, 10> lengths{0, 1, 3, 7, 15, 16, 17, 33, 67, 70001};

TEST_CASE_TEMPLATE("sgd_update follows its formula", T, float, double) {
  Random random(1);
  for (const Index length : lengths) {
    for (const SgdStep& step : {SgdStep{.rate = 0.1},
                                {.rate = 0.1, .momentum = 0.9},
                                {.rate = 0.2, .momentum = 0.5, .l2 = 0.1, .weight_decay = 0.3}}) {
      INFO("length ", length, ", momentum ", step.momentum);
      const Matrix<double> start = random_matrix(1, length, random);
      const Matrix<double> slopes = random_matrix(1, length, random);
      const Matrix<double> speed = random_matrix(1, step.momentum == 0 ? 0 : length, random);
      Matrix<double> w = start;
      Matrix<double> v = speed;
      for (Index i = 0; i < length; ++i) {
        double change = -step.rate * (slopes(0, i) + 2 * step.l2 * w(0, i));
        if (step.momentum != 0) {
          change = v(0, i) = step.momentum * v(0, i) + change;
        }
        w(0, i) = w(0, i) * (1 - step.rate * step.weight_decay) + change;
      }
      const Guarded<T> gradient(slopes);
      on_every_isa(
          [&](const Context& context) {
            const Guarded<T> weights(start);
            const Guarded<T> velocity(speed);
            sgd_update(weights.values(), gradient.values(), velocity.values(), step, context);
            CHECK(weights.holds(w, {4 * epsilon<T>}));
            CHECK(velocity.holds(v, {4 * epsilon<T>}));
          },
          3);
    }
  }
}

void reference_adam(double& weight, double gradient, double& first, double& second,
                    const AdamStep& step) {
  gradient += 2 * step.l2 * weight;
  first = step.beta1 * first + (1 - step.beta1) * gradient;
  second = step.beta2 * second + (1 - step.beta2) * gradient * gradient;
  const auto number = static_cast<double>(step.number);
  const double mean = first / (1 - std::pow(step.beta1, number));
  const double square = second / (1 - std::pow(step.beta2, number));
  weight = weight * (1 - step.rate * step.weight_decay) -
           step.rate * mean / (std::sqrt(square) + step.epsilon);
}

TEST_CASE_TEMPLATE("adam_update follows its formula over several steps", T, float, double) {
  Random random(2);
  for (const Index length : lengths) {
    for (const AdamStep& settings : {AdamStep{.rate = 0.1},
                                     {.rate = 0.1,
                                      .beta1 = 0.5,
                                      .beta2 = 0.9,
                                      .epsilon = 0.1,
                                      .l2 = 0.1,
                                      .weight_decay = 0.3}}) {
      INFO("length ", length, ", beta1 ", settings.beta1);
      const Matrix<double> start = random_matrix(1, length, random);
      const Matrix<double> slopes = random_matrix(3, length, random, 1, 0.8);
      const Guarded<T> gradients(slopes);
      Matrix<double> w = start;
      Matrix<double> m(1, length);
      Matrix<double> v(1, length);
      AdamStep step = settings;
      for (step.number = 1; step.number <= 3; ++step.number) {
        for (Index i = 0; i < length; ++i) {
          reference_adam(w(0, i), slopes(step.number - 1, i), m(0, i), v(0, i), step);
        }
      }
      on_every_isa(
          [&](const Context& context) {
            const Guarded<T> weights(start);
            const Guarded<T> first(Matrix<double>(1, length));
            const Guarded<T> second(Matrix<double>(1, length));
            for (step.number = 1; step.number <= 3; ++step.number) {
              adam_update(weights.values(),
                          gradients.values().subspan((step.number - 1) * length, length),
                          first.values(), second.values(), step, context);
            }
            CHECK(weights.holds(w, {8 * epsilon<T>}));
            CHECK(first.holds(m, {4 * epsilon<T>}));
            CHECK(second.holds(v, {4 * epsilon<T>}));
          },
          3);
    }
  }
}

// Arithmetic on denormals is what slows long runs down.
TEST_CASE_TEMPLATE("optimizer state decays without becoming denormal", T, float, double) {
  on_every_isa([](const Context& context) {
    const std::vector<T> gradient(19);
    std::vector<T> weights(19, 1);
    std::vector<T> first(19, std::numeric_limits<T>::min() * 16);
    std::vector<T> second = first;
    std::vector<T> velocity = first;
    bool denormal = false;
    for (Index number = 1; number <= 3000; ++number) {
      adam_update<T>(weights, gradient, first, second, {.number = number}, context);
      sgd_update<T>(weights, gradient, velocity, {.momentum = 0.9}, context);
      for (const T value : {first[0], first[18], second[0], second[18], velocity[18]}) {
        denormal = denormal || std::fpclassify(value) == FP_SUBNORMAL;
      }
    }
    CHECK_FALSE(denormal);
  });
}

TEST_CASE("updates refuse arrays of different lengths") {
  std::vector<float> weights(3);
  std::vector<float> state(3);
  std::vector<float> shorter(2);
  const std::vector<float> gradient(3);
  CHECK_THROWS_AS(sgd_update<float>(weights, shorter, {}, {}), std::invalid_argument);
  CHECK_THROWS_AS(sgd_update<float>(weights, gradient, {}, {.momentum = 0.9}),
                  std::invalid_argument);
  CHECK_THROWS_AS(adam_update<float>(weights, gradient, state, shorter, {}), std::invalid_argument);
  CHECK_THROWS_AS(adam_update<float>(weights, gradient, shorter, state, {}), std::invalid_argument);
}

} // namespace
} // namespace simdnn::test
