#pragma once

// One thread's share of a product: the loops that cut it into blocks that fit the caches.

#include "ops/product.hpp"
#include "runtime/scratch.hpp"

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

/// The layout of a thread's scratch memory.
inline constexpr Index packed_b_bytes = runtime::scratch_bytes / 2;
inline constexpr Index packed_a_bytes = runtime::scratch_bytes / 4;
inline constexpr Index staging_bytes = runtime::scratch_bytes / 4;

template <class T>
Plan choose_plan(const kernels::Table<T>& kernels, const Product<T>& product);

/// For a product that `writes_in_place`, with k > 0.
template <class T>
void multiply_blocks(const runtime::Machine& machine, const Product<T>& product, const Plan& plan);

} // namespace simdnn::ops
