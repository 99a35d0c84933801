#include "eigen.hpp"
#include "product.hpp"

namespace bench {
namespace {

template <class T>
using Transposed = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::ColMajor>;

template <class A, class B>
Job product(const Work& work) {
  using T = typename A::Scalar;
  const Product<T> p(work);
  return p.job([p] {
    Eigen::Map<RowMajor<T>, Eigen::Aligned64>(p.c.data, p.c.rows, p.c.cols).noalias() =
        Eigen::Map<const A, Eigen::Aligned64>(p.a.data, p.a.rows, p.a.cols) *
        Eigen::Map<const B, Eigen::Aligned64>(p.b.data, p.b.rows, p.b.cols);
  });
}

} // namespace

std::string library_version() {
  return eigen_version();
}

Job prepare(const Work& work) {
  return in_precision(work, [&]<class T>(T) {
    if (work.transpose_a) {
      return work.transpose_b ? product<Transposed<T>, Transposed<T>>(work)
                              : product<Transposed<T>, RowMajor<T>>(work);
    }
    return work.transpose_b ? product<RowMajor<T>, Transposed<T>>(work)
                            : product<RowMajor<T>, RowMajor<T>>(work);
  });
}

} // namespace bench
