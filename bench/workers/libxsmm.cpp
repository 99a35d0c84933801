#include <stdexcept>

#include <libxsmm.h>

#include "product.hpp"

namespace bench {
namespace {

/// LIBXSMM is column-major, so its kernel computes cᵀ = bᵀ·aᵀ, for `rows` rows of c.
template <class T>
libxsmm_mmfunction<T> generate(const Work& work, const Product<T>& p, Index rows) {
  const auto n = static_cast<libxsmm_blasint>(work.n);
  const libxsmm_mmfunction<T> kernel(
      work.transpose_a ? LIBXSMM_GEMM_FLAG_TRANS_B : LIBXSMM_GEMM_FLAG_NONE, n,
      static_cast<libxsmm_blasint>(rows), static_cast<libxsmm_blasint>(work.k), n,
      static_cast<libxsmm_blasint>(leading_dimension(p.a, work.transpose_a)), n, T{1}, T{0},
      LIBXSMM_GEMM_PREFETCH_NONE);
  if (!kernel) {
    throw std::runtime_error("LIBXSMM has no kernel for this shape");
  }
  return kernel;
}

template <class T>
Job product(const Work& work) {
  const Product<T> p(work);
  const Matrix<T> b(p.b); // Laid out once, as our packed weights are.
  constexpr Index block = 120;
  if (work.m < 8 * block) {
    return p.job([p, b, kernel = generate(work, p, work.m)] {
      kernel(b.values().data(), p.a.data, p.c.data);
    });
  }
  // A kernel runs on one thread, so a tall product is shared out in blocks of rows.
  const Index blocks = (work.m + block - 1) / block;
  return p.job([p, b, blocks, whole = generate(work, p, block),
                last = generate(work, p, work.m - (blocks - 1) * block)] {
#pragma omp parallel for
    for (Index i = 0; i < blocks; ++i) {
      (i + 1 < blocks ? whole : last)(b.values().data(), &p.a(i * block, 0), &p.c(i * block, 0));
    }
  });
}

} // namespace

std::string library_version() {
  return std::string(LIBXSMM_CONFIG_VERSION) + ", " + libxsmm_get_target_arch();
}

Job prepare(const Work& work) {
  libxsmm_init();
  return in_precision(work, [&]<class T>(T) { return product<T>(work); });
}

} // namespace bench
