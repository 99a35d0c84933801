#include <array>

#include "support/fixtures.hpp"

namespace simdnn::test {
namespace {

TEST_CASE("comparisons fail on NaN, whatever the tolerance") {
  const Tolerance anything{infinity<double>, 1};
  CHECK_FALSE(close(not_a_number<double>, 1, anything));
  CHECK_FALSE(close(1, not_a_number<double>, anything));
  CHECK_FALSE(close(not_a_number<double>, not_a_number<double>, anything));
  const std::array<double, 2> values{1, not_a_number<double>};
  CHECK_FALSE(all_close(as_row(values), as_row(values), anything));
  CHECK_FALSE(same_bits(as_row(values), as_row(values)));
}

TEST_CASE("comparisons apply their tolerance") {
  CHECK(close(100.5, 100, {.relative = 0.01}));
  CHECK_FALSE(close(102, 100, {.absolute = 0.5, .relative = 0.01}));
  CHECK(close(infinity<double>, infinity<double>, {}));
  CHECK_FALSE(close(1e300, infinity<double>, {.relative = 1}));
}

TEST_CASE("comparisons notice shapes and the sign of zero") {
  CHECK_FALSE(all_close(Matrix<double>(2, 3), Matrix<double>(3, 2), {}));
  CHECK_FALSE(same_bits(Matrix<float>(1, 1, 0.0F), Matrix<float>(1, 1, -0.0F)));
}

} // namespace
} // namespace simdnn::test
