#pragma once

// One thread's share of a product: the loops that cut it into blocks that fit the caches.

#include "ops/plan.hpp"
#include "runtime/scratch.hpp"

namespace simdnn::ops {

/// The layout of a thread's scratch memory.
inline constexpr Index packed_b_bytes = runtime::scratch_bytes / 2;
inline constexpr Index packed_a_bytes = runtime::scratch_bytes / 4;
inline constexpr Index staging_bytes = runtime::scratch_bytes / 4;

/// For a product that `writes_in_place`, with k > 0.
template <class T>
void multiply_blocks(const runtime::Machine& machine, const Product<T>& product, const Plan& plan);

/// For the trainer, which has laid out and sized its operands itself: b is at most one sparse panel
/// wide, and the rows of b and c are contiguous. A row of c does not depend on the other rows.
template <class T>
[[gnu::always_inline]] inline void multiply_tiles(const runtime::Machine& machine,
                                                  const Product<T>& product) {
  constexpr Index depth = 1024;
  const kernels::Table<T>& kernels = machine.kernels<T>();
  if (!product.a_is_streamed && product.b.rows <= depth && !product.options.bf16) {
    kernels.product(whole_block(kernels, product));
  } else {
    const bool pack_a = product.options.bf16 && !product.a_is_paired;
    multiply_blocks(machine, Product<T>(product),
                    {Method::tiles, even_part(product.b.rows, depth, 16), pack_a, false});
  }
}

} // namespace simdnn::ops
