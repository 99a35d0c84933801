#include <cblas.h>

#include "product.hpp"

namespace bench {
namespace {

template <class T>
Job product(const Work& work, auto gemm, auto gemv) {
  const Product<T> p(work);
  const auto m = static_cast<blasint>(work.m);
  const auto n = static_cast<blasint>(work.n);
  const auto k = static_cast<blasint>(work.k);
  const auto lda = static_cast<blasint>(leading_dimension(p.a, work.transpose_a));
  const auto ldb = static_cast<blasint>(leading_dimension(p.b, work.transpose_b));
  const auto op_a = work.transpose_a ? CblasTrans : CblasNoTrans;
  const auto op_b = work.transpose_b ? CblasTrans : CblasNoTrans;
  if (work.variant == "gemv") { // For one row: cᵀ = bᵀ·aᵀ.
    const bool stored_as_needed = work.transpose_b;
    return p.job([=] {
      gemv(CblasRowMajor, stored_as_needed ? CblasNoTrans : CblasTrans, stored_as_needed ? n : k,
           ldb, 1, p.b.data, ldb, p.a.data, 1, 0, p.c.data, 1);
    });
  }
  return p.job([=] {
    gemm(CblasRowMajor, op_a, op_b, m, n, k, 1, p.a.data, lda, p.b.data, ldb, 0, p.c.data, n);
  });
}

} // namespace

std::string library_version() {
  return openblas_get_config();
}

Job prepare(const Work& work) {
  return work.precision == "f64" ? product<double>(work, cblas_dgemm, cblas_dgemv)
                                 : product<float>(work, cblas_sgemm, cblas_sgemv);
}

} // namespace bench
