#ifndef SIMDNN_SIMDNN_H
#define SIMDNN_SIMDNN_H

#include <stdint.h> /* NOLINT(modernize-deprecated-headers): this header is C */

#ifdef __cplusplus
extern "C" {
#endif

/* The values are those of CBLAS. */
enum { SIMDNN_ROW_MAJOR = 101, SIMDNN_COL_MAJOR = 102 };
enum { SIMDNN_NO_TRANS = 111, SIMDNN_TRANS = 112, SIMDNN_CONJ_TRANS = 113 };

/* C = alpha op(A) op(B) + beta C, where op(A) is m x k and op(B) is k x n, as cblas_sgemm and
 * cblas_dgemm. C must not overlap A or B. Any thread may call these at any time.
 *
 * Returns 0 on success; the position (from 1) of the first bad argument, with C untouched; or -1
 * if memory ran out or SIMDNN_ISA or SIMDNN_THREADS is invalid. */
int simdnn_sgemm(int layout, int trans_a, int trans_b, int64_t m, int64_t n, int64_t k, float alpha,
                 const float* a, int64_t lda, const float* b, int64_t ldb, float beta, float* c,
                 int64_t ldc);
int simdnn_dgemm(int layout, int trans_a, int trans_b, int64_t m, int64_t n, int64_t k,
                 double alpha, const double* a, int64_t lda, const double* b, int64_t ldb,
                 double beta, double* c, int64_t ldc);

#ifdef __cplusplus
}
#endif

#endif
