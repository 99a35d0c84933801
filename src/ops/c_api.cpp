#include <algorithm>
#include <exception>

#include "ops/product.hpp"
#include "simdnn/simdnn.h"

namespace simdnn {
namespace {

bool is_transpose_flag(int flag) {
  return flag == SIMDNN_NO_TRANS || flag == SIMDNN_TRANS || flag == SIMDNN_CONJ_TRANS;
}

template <class T>
int checked_gemm(int layout, int trans_a, int trans_b, Index m, Index n, Index k, T alpha,
                 const T* a, Index lda, const T* b, Index ldb, T beta, T* c, Index ldc) noexcept {
  const bool row_major = layout == SIMDNN_ROW_MAJOR;
  const bool a_by_rows = row_major == (trans_a == SIMDNN_NO_TRANS);
  const bool b_by_rows = row_major == (trans_b == SIMDNN_NO_TRANS);
  const bool writes = m > 0 && n > 0;
  const bool reads = writes && k > 0 && alpha != 0;
  int position = 0;
  const auto valid = [&](int argument, bool condition) {
    position = argument;
    return condition;
  };
  if (!(valid(1, row_major || layout == SIMDNN_COL_MAJOR) && valid(2, is_transpose_flag(trans_a)) &&
        valid(3, is_transpose_flag(trans_b)) && valid(4, m >= 0) && valid(5, n >= 0) &&
        valid(6, k >= 0) && valid(8, a != nullptr || !reads) &&
        valid(9, lda >= std::max<Index>(a_by_rows ? k : m, 1)) &&
        valid(10, b != nullptr || !reads) &&
        valid(11, ldb >= std::max<Index>(b_by_rows ? n : k, 1)) &&
        valid(13, c != nullptr || !writes) &&
        valid(14, ldc >= std::max<Index>(row_major ? n : m, 1)))) {
    return position;
  }

  const MatrixView<const T> left(a, m, k, a_by_rows ? lda : 1, a_by_rows ? 1 : lda);
  const MatrixView<const T> right(b, k, n, b_by_rows ? ldb : 1, b_by_rows ? 1 : ldb);
  try {
    runtime::Machine& machine = default_context().machine();
    // A column-major product is the row-major product of the transposes.
    ops::multiply<T>(machine,
                     {row_major ? left : right.transposed(),
                      row_major ? right : left.transposed(),
                      {c, row_major ? m : n, row_major ? n : m, ldc},
                      {alpha, beta}},
                     machine.pool.threads());
  } catch (const std::exception&) {
    return -1;
  }
  return 0;
}

} // namespace
} // namespace simdnn

int simdnn_sgemm(int layout, int trans_a, int trans_b, int64_t m, int64_t n, int64_t k, float alpha,
                 const float* a, int64_t lda, const float* b, int64_t ldb, float beta, float* c,
                 int64_t ldc) {
  return simdnn::checked_gemm(layout, trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c,
                              ldc);
}

int simdnn_dgemm(int layout, int trans_a, int trans_b, int64_t m, int64_t n, int64_t k,
                 double alpha, const double* a, int64_t lda, const double* b, int64_t ldb,
                 double beta, double* c, int64_t ldc) {
  return simdnn::checked_gemm(layout, trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c,
                              ldc);
}
