#pragma once

#include "simdnn/gemm.hpp"

namespace simdnn {

template <Real T>
struct PackedMatrix<T>::Storage {
  Isa isa{};
  AlignedVector<T> values;
  /// Has the shape of the whole matrix, as `ops::Product` takes it.
  MatrixView<const T> first_panel;
  Index panel_stride = 0;
};

} // namespace simdnn
