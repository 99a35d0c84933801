#include <cmath>

#include "ops/guarded.hpp"
#include "simdnn/gemm.hpp"
#include "support/reference.hpp"

namespace simdnn::test {
namespace {

TEST_CASE_TEMPLATE("gemm: a zero in a that meets an infinity in b gives NaN", T, float, double) {
  on_every_isa([](const Context& context) {
    for (const Index m : {1, 7, 130}) {
      const Matrix<T> a(m, 40, 0);
      Matrix<T> b(40, 19, 1);
      b(23, 17) = infinity<T>;
      Matrix<T> c(m, 19);
      Matrix<T> from_packed(m, 19);
      gemm(a, b, c.view(), {}, context);
      gemm(a, PackedMatrix<T>(b, context), from_packed.view(), {}, context);
      for (const Matrix<T>* result : {&c, &from_packed}) {
        CHECK(std::isnan((*result)(m - 1, 17)));
        CHECK(all_close(result->view().col_range(0, 17), Matrix<double>(m, 17), {}));
      }
    }
  });
}

TEST_CASE_TEMPLATE("gemm: an infinity stays infinite beside partial vectors", T, float, double) {
  on_every_isa([](const Context& context) {
    for (const Index m : {1, 5}) {
      for (const bool column_major : {false, true}) {
        Matrix<T> a(m, 19, 1);
        a(0, 17) = infinity<T>;
        const Guarded<T> b(Matrix<double>(19, 3, 1), {.column_major = column_major});
        Matrix<T> c(m, 3);
        gemm(a, b, c.view(), {.bf16 = m > 1}, context);
        CHECK(all_close(c.view().row_range(0, 1), Matrix<double>(1, 3, infinity<double>), {}));
        CHECK(all_close(c.view().row_range(1, m - 1), Matrix<double>(m - 1, 3, 19), {}));
      }
    }
  });
}

TEST_CASE_TEMPLATE("gemm: a stride of 0 repeats a row", T, float, double) {
  const std::array<T, 3> row{1, 2, 3};
  const MatrixView<const T> a(row.data(), 9, 3, 0);
  on_every_isa([&](const Context& context) {
    Matrix<T> c(9, 9);
    gemm(a, a.transposed(), c.view(), {}, context);
    CHECK(all_close(c, Matrix<double>(9, 9, 14), {}));
  });
}

TEST_CASE("gemm: a shape mismatch is an error that gives both shapes") {
  const Matrix<float> a(2, 3);
  const Matrix<float> b(4, 5);
  Matrix<float> c(2, 5);
  for (const std::string& error :
       {message_of<std::invalid_argument>([&] { gemm(a, b, c.view()); }),
        message_of<std::invalid_argument>([&] { gemm(a, PackedMatrix<float>(b), c.view()); }),
        message_of<std::invalid_argument>([&] { gemm(SparseMatrix<float>(a), b, c.view()); })}) {
    CHECK(contains(error, "2x3"));
    CHECK(contains(error, "4x5"));
  }
}

TEST_CASE("gemm: an output, bias or saved matrix of the wrong size is refused") {
  const Matrix<float> a(2, 3);
  const Matrix<float> b(3, 5);
  Matrix<float> c(2, 5);
  Matrix<float> wrong(5, 2);
  const std::vector<float> bias(4);
  CHECK_THROWS_AS(gemm(a, b, wrong.view()), std::invalid_argument);
  CHECK_THROWS_AS(gemm(a, b, c.view(), {.bias = bias}), std::invalid_argument);
  CHECK_THROWS_AS(gemm(a, b, c.view(), {.derivative = Activation::tanh}), std::invalid_argument);
  CHECK_THROWS_AS(gemm(a, b, c.view(), {.derivative = Activation::tanh, .saved = wrong}),
                  std::invalid_argument);
  CHECK_THROWS_AS(gemm(a, PackedMatrix<float>(b), c.view(), {.bf16 = true}), std::invalid_argument);
}

TEST_CASE("gemm: packed weights belong to one instruction set") {
  const Matrix<float> a(2, 2, 1);
  Matrix<float> c(2, 2);
  const PackedMatrix<float> packed(a, every_isa().front());
  on_every_isa([&](const Context& context) {
    if (context.isa() == every_isa().front().isa()) {
      CHECK_NOTHROW(gemm(a, packed, c.view(), {}, context));
    } else {
      CHECK_THROWS_AS(gemm(a, packed, c.view(), {}, context), std::invalid_argument);
    }
  });
}

TEST_CASE("gemm: packed and sparse matrices are copies, and know their shape") {
  Matrix<float> source(4, 5);
  source(1, 2) = 3;
  source(3, 0) = -1;
  const Matrix<double> original = converted<double>(source);
  const PackedMatrix<float> packed(source.view().transposed());
  const SparseMatrix<float> sparse(source);
  CHECK(packed.rows() == 5);
  CHECK(packed.cols() == 4);
  CHECK(sparse.rows() == 4);
  CHECK(sparse.cols() == 5);
  CHECK(close(sparse.density(), 0.1, {1e-15}));

  source(1, 2) = 100;
  const Matrix<float> copy = converted<float>(original);
  const Matrix<double> expected = reference::product(original, original.view().transposed());
  Matrix<float> c(4, 4);
  gemm(copy, packed, c.view());
  CHECK(all_close(c, expected, {}));
  gemm(sparse, copy.view().transposed(), c.view());
  CHECK(all_close(c, expected, {}));
}

TEST_SUITE("native") {

  TEST_CASE_TEMPLATE("gemm: a stride of 2^30 + 1 needs no 32-bit index", T, float, double) {
    constexpr Index stride = (Index{1} << 30) + 1;
    const GuardedPages pages((2 * stride + 9) * sizeof(T));
    const MatrixView<T> wide(pages.as<T>().data(), 3, 9, stride);
    const MatrixView<T> a = wide.col_range(0, 3);
    const MatrixView<T> b = wide.col_range(3, 3);
    const MatrixView<T> c = wide.col_range(6, 3);
    Matrix<double> values(3, 6);
    for (Index row = 0; row < 3; ++row) {
      for (Index col = 0; col < 6; ++col) {
        values(row, col) = static_cast<double>(row * 6 + col);
        wide(row, col) = static_cast<T>(values(row, col));
      }
    }
    const Matrix<double> expected =
        reference::product(values.view().col_range(0, 3), values.view().col_range(3, 3));
    on_every_isa([&](const Context& context) {
      gemm(a, b, c, {}, context);
      CHECK(all_close(c, expected, {}));
      gemm(b.transposed(), a.transposed(), c, {}, context);
      CHECK(all_close(c.transposed(), expected, {}));
      gemm(a, PackedMatrix<T>(b, context), c, {}, context);
      CHECK(all_close(c, expected, {}));
      gemm(SparseMatrix<T>(b.transposed(), context), a.transposed(), c, {}, context);
      CHECK(all_close(c.transposed(), expected, {}));
    });
  }
}

} // namespace
} // namespace simdnn::test
