#include "ops/guarded.hpp"
#include "simdnn/simdnn.h"
#include "support/reference.hpp"

namespace simdnn::test {
namespace {

template <class T>
auto c_gemm() {
  if constexpr (std::is_same_v<T, float>) {
    return simdnn_sgemm;
  } else {
    return simdnn_dgemm;
  }
}

template <class T>
Index leading_dimension(const Guarded<T>& matrix) {
  return std::max(matrix.view().row_stride, matrix.view().col_stride);
}

TEST_CASE_TEMPLATE("C API: both layouts and every transposition", T, float, double) {
  Random random(1);
  const Matrix<double> a_values = random_matrix(7, 11, random);
  const Matrix<double> b_values = random_matrix(11, 19, random);
  const Matrix<double> c_values = random_matrix(7, 19, random);
  Matrix<double> expected = reference::product(a_values, b_values);
  for (std::size_t i = 0; i < expected.values().size(); ++i) {
    expected.values()[i] = 0.5 * expected.values()[i] - 2 * c_values.values()[i];
  }
  for (const int layout : {101, 102}) {
    for (const int trans_a : {111, 112, 113}) {
      for (const int trans_b : {111, 112, 113}) {
        INFO(layout, ' ', trans_a, ' ', trans_b);
        const bool by_column = layout == SIMDNN_COL_MAJOR;
        const Guarded<T> a(a_values, {by_column == (trans_a == SIMDNN_NO_TRANS), 1});
        const Guarded<T> b(b_values, {by_column == (trans_b == SIMDNN_NO_TRANS), 2});
        const Guarded<T> c(c_values, {by_column, 3});
        CHECK(c_gemm<T>()(layout, trans_a, trans_b, 7, 19, 11, 0.5, a.view().data,
                          leading_dimension(a), b.view().data, leading_dimension(b), -2,
                          c.view().data, leading_dimension(c)) == 0);
        CHECK(c.holds(expected, {32 * epsilon<T>}));
      }
    }
  }
}

TEST_CASE_TEMPLATE("C API: a bad argument gives its position and leaves c alone", T, float,
                   double) {
  const Matrix<T> ones(4, 4, 1);
  const T* data = ones.values().data();
  for (const int position : {1, 2, 3, 4, 5, 6, 9, 11, 14}) {
    const auto spoil = [&](int at, int good, int bad) { return at == position ? bad : good; };
    Matrix<T> c = ones;
    CHECK(c_gemm<T>()(spoil(1, 101, 100), spoil(2, 111, 114), spoil(3, 111, 0), spoil(4, 2, -1),
                      spoil(5, 3, -1), spoil(6, 4, -1), 1, data, spoil(9, 4, 3), data,
                      spoil(11, 3, 2), 0, c.values().data(), spoil(14, 3, 2)) == position);
    CHECK(same_bits(c, ones));
  }
}

TEST_CASE_TEMPLATE("C API: operands that are not read may be null", T, float, double) {
  T c = 3;
  CHECK(c_gemm<T>()(101, 111, 111, 0, 0, 0, 1, nullptr, 1, nullptr, 1, 0, nullptr, 1) == 0);
  CHECK(c_gemm<T>()(101, 111, 111, 1, 1, 1, 0, nullptr, 1, nullptr, 1, 2, &c, 1) == 0);
  CHECK(c == 6);
}

} // namespace
} // namespace simdnn::test
