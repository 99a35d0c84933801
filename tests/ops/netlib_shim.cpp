// Loaded ahead of the system's BLAS, this sends the GEMM calls of Netlib's test programs to simdnn.

#include <cstdio>

#include "simdnn/simdnn.h"

// The test program defines both, to check the errors that bad arguments raise.
extern "C" void cblas_xerbla(int position, const char* routine, const char* format, ...);
extern "C" int RowMajorStrg; // NOLINT(readability-identifier-naming)

namespace {

void report(int status, const char* routine) {
  [[maybe_unused]] static const int announced = std::puts("simdnn answers");
  if (status != 0) {
    // Otherwise the program undoes a swap of positions that only Netlib's own BLAS makes.
    RowMajorStrg = 0;
    cblas_xerbla(status, routine, "");
  }
}

} // namespace

extern "C" void cblas_sgemm(int layout, int trans_a, int trans_b, int m, int n, int k, float alpha,
                            const float* a, int lda, const float* b, int ldb, float beta, float* c,
                            int ldc) {
  report(simdnn_sgemm(layout, trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc),
         "cblas_sgemm");
}

extern "C" void cblas_dgemm(int layout, int trans_a, int trans_b, int m, int n, int k, double alpha,
                            const double* a, int lda, const double* b, int ldb, double beta,
                            double* c, int ldc) {
  report(simdnn_dgemm(layout, trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc),
         "cblas_dgemm");
}
