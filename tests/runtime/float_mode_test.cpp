#include <cfenv>

#include "simdnn/gemm.hpp"
#include "simdnn/trainer.hpp"
#include "simdnn/update.hpp"
#include "support/samples.hpp"

namespace simdnn::test {
namespace {

/// Whether this thread neither flushes denormal results nor reads denormal operands as 0.
bool keeps_denormals() {
  const volatile float smallest_normal = std::numeric_limits<float>::min();
  const volatile float denormal = smallest_normal / 4;
  return denormal * 4 == smallest_normal;
}

TEST_CASE("updates leave the caller's floating-point mode as it was") {
  on_every_isa(
      [](const Context& context) {
        const std::vector<float> gradient(300'000, 1);
        std::vector<float> weights(gradient.size());
        std::vector<float> first(gradient.size());
        std::vector<float> second(gradient.size());
        std::fesetround(FE_UPWARD);
        sgd_update<float>(weights, gradient, {}, {}, context);
        adam_update<float>(weights, gradient, first, second, {}, context);
        const int rounding = std::fegetround();
        std::fesetround(FE_TONEAREST);
        CHECK(rounding == FE_UPWARD);
        CHECK(keeps_denormals());
      },
      3);
}

TEST_CASE("training leaves the mode as it was: in callbacks, after a run and after an error") {
  const Samples samples;
  for (const Optimizer optimizer : {Optimizer::sgd, Optimizer::adam, Optimizer::lbfgs}) {
    Trainer trainer(samples.data(), {}, {.optimizer = optimizer, .epochs = 3});
    trainer.run([](const Epoch& /*epoch*/) {
      CHECK(keeps_denormals());
      return true;
    });
    CHECK(keeps_denormals());
  }
  Trainer diverging(samples.data(), {}, {.optimizer = Optimizer::sgd, .learning_rate = 1e30});
  CHECK_THROWS_AS(diverging.run(), DivergenceError);
  CHECK(keeps_denormals());
}

TEST_CASE("a product keeps denormals on every thread, even after the pool has flushed them") {
  constexpr double denormal = 0x1p-140;
  on_every_isa(
      [&](const Context& context) {
        const std::vector<float> gradient(1'000'000);
        std::vector<float> weights(gradient.size());
        sgd_update<float>(weights, gradient, {}, {}, context);
        // Products of denormals are slow, so only one term of each sum is one.
        Matrix<float> a(600, 200);
        for (Index row = 0; row < a.rows(); ++row) {
          a(row, 0) = denormal;
        }
        Matrix<float> c(600, 100);
        gemm(a, Matrix<float>(200, 100, 1), c.view(), {}, context);
        CHECK(all_close(c, Matrix<double>(600, 100, denormal), {}));
      },
      3);
}

} // namespace
} // namespace simdnn::test
