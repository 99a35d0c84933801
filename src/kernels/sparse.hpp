#pragma once

// Products that skip zeros. Each non-zero costs a load for each multiply-add, so these are bound by
// the load ports, and the rows that the non-zeros pick out should be in L1.

#include "kernels/simd.hpp"

namespace simdnn::kernels::SIMDNN_TARGET {

inline constexpr int sparse_vectors =
    static_cast<int>(smaller(sparse_panel_bytes / sizeof(Vec<float>), register_count / 2));

template <class T>
SIMDNN_INLINE void broadcast_four(const T* from, Vec<T>* each) {
  SIMDNN_UNROLL
  for (int i = 0; i < 4; ++i) {
    each[i] = Vec<T>(from[i]);
  }
}

/// Calls body(slot, value, column) for each non-zero of a run, and prefetches a later run.
template <class T, class Body>
SIMDNN_INLINE void for_each_nonzero(const Run<T>* run, const Body& body) {
  const Quad<T>* const end = run->end;
  const std::uintptr_t ahead = address_of(run[run_lookahead].begin) - address_of(run->begin);
  for (const Quad<T>* quad = run->begin; quad != end; ++quad) {
    prefetch(address_of(quad) + ahead);
    // One load for all four columns, and where there is a way, one for all four values.
    std::uint32_t columns = 0;
    __builtin_memcpy(&columns, quad->columns, sizeof columns);
    Vec<T> values[4];
    broadcast_four(quad->values, values);
    SIMDNN_UNROLL
    for (int slot = 0; slot < 4; ++slot) {
      body(slot, values[slot], Index{(columns >> (8 * slot)) & 0xffU});
    }
  }
}

/// Holds a row of c in registers, and gathers rows of b into it.
template <class T, class Strip>
[[gnu::noinline, gnu::flatten]] void gather_strip(SparseBlock<T> block, Index col, Strip strip) {
  constexpr int vectors = Strip::vectors;
  // Enough separate sums to keep 8 in flight.
  constexpr int chains = vectors < 4 ? 4 : (vectors < 8 ? 2 : 1);
  const Rows<const T> b{block.b.data + col, block.b.stride};
  for (Index row = 0; row < block.m; ++row) {
    if (block.runs[row].begin == block.runs[row].end) {
      continue;
    }
    Vec<T> sums[chains][vectors];
    SIMDNN_UNROLL
    for (int chain = 0; chain < chains; ++chain) {
      SIMDNN_UNROLL
      for (int v = 0; v < vectors; ++v) {
        sums[chain][v] = zero<T>();
      }
    }
    for_each_nonzero(block.runs + row, [&](int slot, Vec<T> value, Index column) {
      SIMDNN_UNROLL
      for (int v = 0; v < vectors; ++v) {
        Vec<T>& sum = sums[slot % chains][v];
        sum = multiply_add(value, strip.load(row_at(b, column), v), sum);
      }
    });
    T* c = row_at(block.c, row) + col;
    SIMDNN_UNROLL
    for (int v = 0; v < vectors; ++v) {
      SIMDNN_UNROLL
      for (int chain = 1; chain < chains; ++chain) {
        sums[0][v] += sums[chain][v];
      }
      strip.store(c, v, multiply_add(Vec<T>(block.alpha), sums[0][v], strip.load(c, v)));
    }
  }
}

/// Holds a row of b in registers, and scatters it into rows of c. The stores make this slower than
/// gathering, but it needs no index of the transpose, which a shuffled batch does not have.
template <class T, class Strip>
[[gnu::noinline, gnu::flatten]] void scatter_strip(SparseBlock<T> block, Index col, Strip strip) {
  constexpr int vectors = Strip::vectors;
  const Rows<T> c{block.c.data + col, block.c.stride};
  for (Index row = 0; row < block.m; ++row) {
    Vec<T> b_row[vectors];
    SIMDNN_UNROLL
    for (int v = 0; v < vectors; ++v) {
      b_row[v] = strip.load(row_at(block.b, row) + col, v);
    }
    for_each_nonzero(block.runs + row, [&](int /*slot*/, Vec<T> value, Index column) {
      T* c_row = row_at(c, column);
      SIMDNN_UNROLL
      for (int v = 0; v < vectors; ++v) {
        strip.store(c_row, v, multiply_add(value, b_row[v], strip.load(c_row, v)));
      }
    });
  }
}

/// Whole vectors go in strips without masks; a ragged edge goes alone.
template <class T, class Body>
SIMDNN_INLINE void for_each_sparse_strip(Index cols, const Body& body) {
  Index col = 0;
  while (cols - col >= lanes<T>) {
    with_constant<sparse_vectors>((cols - col) / lanes<T>, [&]<int Count>(Constant<Count>) {
      body(col, Strip<T, Count, AllLanes>{});
      col += Index{Count} * lanes<T>;
    });
  }
  if (col < cols) {
    body(col, Strip<T, 1, FirstLanes>{{static_cast<int>(cols - col)}});
  }
}

template <class T>
void sparse_product(const SparseBlock<T>& block) noexcept {
  for_each_sparse_strip<T>(block.n,
                           [&](Index col, auto strip) { gather_strip(block, col, strip); });
}

template <class T>
void sparse_transposed_product(const SparseBlock<T>& block) noexcept {
  for_each_sparse_strip<T>(block.n,
                           [&](Index col, auto strip) { scatter_strip(block, col, strip); });
}

} // namespace simdnn::kernels::SIMDNN_TARGET
