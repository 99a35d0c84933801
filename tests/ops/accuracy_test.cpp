#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>

#include "simdnn/layer.hpp"
#include "support/fixtures.hpp"
#include "support/reference.hpp"

namespace simdnn::test {
namespace {

constexpr std::uint64_t float_count = std::uint64_t{1} << 32;

struct Worst {
  double ulps = 0;
  float input = 0;
};

/// 0 where the exact result is not a normal float.
double ulps_off(float actual, double exact) {
  const double size = std::abs(exact);
  if (!(size >= std::numeric_limits<float>::min() && size <= std::numeric_limits<float>::max())) {
    return 0;
  }
  const auto power = std::bit_cast<double>(std::bit_cast<std::uint64_t>(size) >> 52 << 52);
  return std::isnan(actual) ? infinity<double> : std::abs(actual - exact) / (power * 0x1p-23);
}

/// Tries every 8191st float, or with SIMDNN_EVERY_FLOAT set all of them, and prints the worst.
template <class Exact, class Kernel>
void check_within_3_ulps(const Exact& exact, const Kernel& kernel) {
  const bool exhaustive = std::getenv("SIMDNN_EVERY_FLOAT") != nullptr;
  const std::uint64_t stride = exhaustive ? 1 : 8191;
  constexpr Index block = 4096;
  Matrix<float> x(1, block);
  Matrix<float> y(1, block);
  Matrix<double> expected(1, block);
  std::vector<Worst> worst(every_isa().size());
  for (std::uint64_t bits = 0; bits < float_count;) {
    for (Index i = 0; i < block; ++i, bits += stride) {
      x(0, i) = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
      expected(0, i) = exact(x(0, i));
    }
    for (std::size_t isa = 0; isa < worst.size(); ++isa) {
      kernel(x, y.view(), every_isa()[isa]);
      for (Index i = 0; i < block; ++i) {
        if (const double ulps = ulps_off(y(0, i), expected(0, i)); ulps > worst[isa].ulps) {
          worst[isa] = {ulps, x(0, i)};
        }
      }
    }
  }
  for (std::size_t isa = 0; isa < worst.size(); ++isa) {
    const std::string isa_name(name(every_isa()[isa].isa()));
    INFO(isa_name, ": ", worst[isa].ulps, " ULP at ", worst[isa].input);
    CHECK(worst[isa].ulps <= 3);
    CHECK(worst[isa].ulps > 0.4); // Rounding alone gives 0.5: less means that nothing was compared.
    if (exhaustive) {
      MESSAGE("worst case");
    }
  }
}

void check_activation(Activation activation) {
  check_within_3_ulps([=](double x) { return reference::activate(activation, x); },
                      [=](Input<float> x, MatrixView<float> y, const Context& context) {
                        bias_activation(x, {}, activation, y, context);
                      });
}

TEST_CASE("float tanh is within 3 ULP") {
  check_activation(Activation::tanh);
}

TEST_CASE("float sigmoid is within 3 ULP") {
  check_activation(Activation::sigmoid);
}

TEST_CASE("float exp is within 3 ULP") {
  check_within_3_ulps([](double x) { return std::exp(x); }, &simdnn::exp<float>);
}

TEST_CASE("double exp, tanh and sigmoid keep their relative accuracy from tiny to huge") {
  Matrix<double> x(1, 4000);
  for (Index i = 0; i < x.cols(); ++i) {
    x(0, i) = (i % 2 == 0 ? 705 : -705) * std::pow(0.99, static_cast<double>(i));
  }
  on_every_isa([&](const Context& context) {
    Matrix<double> y(1, x.cols());
    const auto check = [&](const auto& exact) {
      Matrix<double> expected = x;
      std::ranges::transform(x.values(), expected.values().begin(), exact);
      CHECK(all_close(y, expected, {0, 4 * epsilon<double>}));
    };
    exp(x, y.view(), context);
    check([](double value) { return std::exp(value); });
    for (const Activation activation : {Activation::tanh, Activation::sigmoid}) {
      bias_activation(x, {}, activation, y.view(), context);
      check([=](double value) { return reference::activate(activation, value); });
    }
  });
}

TEST_CASE_TEMPLATE("exp overflows to infinity and underflows to 0", T, float, double) {
  on_every_isa([](const Context& context) {
    std::array<T, 5> x{-infinity<T>, -1e4, 0, 1e4, infinity<T>};
    const std::array<double, 5> expected{0, 0, 1, infinity<double>, infinity<double>};
    exp(as_row(x), as_row(x), context);
    CHECK(all_close(as_row(x), as_row(expected), {}));
  });
}

} // namespace
} // namespace simdnn::test
