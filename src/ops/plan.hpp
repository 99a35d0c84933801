#pragma once

// The choices about a dense product that follow from its shapes and strides.

#include "ops/product.hpp"

namespace simdnn::ops {

enum class Method { tiles, one_row, dots };

/// How to compute a product. `method` and `depth` fix the order of its sums, so they are chosen
/// once for the whole product, before it is shared out.
struct Plan {
  Method method;
  Index depth; ///< KC: the terms that are summed in registers before c is updated.
  bool pack_a;
  bool pack_b;
};

template <class T>
Plan choose_plan(const kernels::Table<T>& kernels, const Product<T>& product);

/// Whether cᵀ = bᵀ·aᵀ suits the layouts better, or fills more lanes.
template <class T>
bool is_better_transposed(const kernels::Table<T>& kernels, const Product<T>& product);

} // namespace simdnn::ops
