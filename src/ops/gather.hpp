#pragma once

#include "ops/shapes.hpp"

namespace simdnn::ops {

/// Scales rows of a matrix of bytes, floats or doubles into `to`. See `kernels::Gather`.
template <class T, class Raw>
void gather(const kernels::Table<T>& kernels, MatrixView<const Raw> from, const Index* rows,
            const double* offset, const double* factor, MatrixView<T> to) {
  const kernels::Gather<Raw, T> job{to.rows, to.cols, strided(from), rows, offset, factor, out(to)};
  if constexpr (std::is_same_v<Raw, std::uint8_t>) {
    kernels.gather_bytes(job);
  } else if constexpr (std::is_same_v<Raw, float>) {
    kernels.gather_floats(job);
  } else {
    kernels.gather_doubles(job);
  }
}

} // namespace simdnn::ops
