#pragma once

// Products that skip zeros. A single row costs a load for each multiply-add, so the rows that its
// non-zeros pick out should be in L1.

#include "kernels/nonzeros.hpp"

namespace simdnn::kernels::SIMDNN_TARGET {

template <int Height>
inline constexpr int sparse_vectors =
    static_cast<int>(smaller(sparse_panel_bytes / sizeof(Vec<float>), register_count / 2 / Height));

template <class T>
SIMDNN_INLINE void broadcast_four(const T* from, Vec<T>* each) {
  SIMDNN_UNROLL
  for (int i = 0; i < 4; ++i) {
    each[i] = Vec<T>(from[i]);
  }
}

/// Calls body(slot, its `Height` values, column) for each column of a run, and prefetches a later
/// run.
template <class T, int Height, class Body>
SIMDNN_INLINE void for_each_column(const Run* run, bool sequential, const Body& body) {
  const auto* const end = reinterpret_cast<const Quad<T, Height>*>(run->end);
  const std::uintptr_t ahead =
      sequential ? 48 * cache_line : address_of(run[run_lookahead].begin) - address_of(run->begin);
  for (const auto* quad = reinterpret_cast<decltype(end)>(run->begin); quad != end; ++quad) {
    prefetch(address_of(quad) + ahead);
    // One load for all four columns.
    std::uint32_t columns = 0;
    __builtin_memcpy(&columns, quad->columns, sizeof columns);
    Vec<T> values[4];
    if constexpr (Height == 1) {
      broadcast_four(quad->values, values);
    }
    SIMDNN_UNROLL
    for (int slot = 0; slot < 4; ++slot) {
      const Index column = (columns >> (8 * slot)) & 0xffU;
      if constexpr (Height == 1) {
        body(slot, values + slot, column);
      } else {
        values[0] = Vec<T>(quad->values[2 * slot]);
        values[1] = Vec<T>(quad->values[2 * slot + 1]);
        body(slot, values, column);
      }
    }
  }
}

/// Holds one or two rows of c in registers, and gathers rows of b into them.
template <int Height, class T, class Strip>
[[gnu::noinline, gnu::flatten]] void gather_strip(SparseBlock<T> block, Index col, Strip strip) {
  constexpr int vectors = Strip::vectors;
  // Separate sums for neighbouring columns hide the latency, as far as the registers go.
  constexpr int chains =
      vectors * Height <= 2 ? 4 : (vectors * Height * 4 <= register_count ? 2 : 1);
  const Rows<const T> b{block.b.data + col, block.b.stride};
  const Run* run = block.runs;
  for (Index row = 0; row < block.m; row += Height, ++run) {
    if (run->begin == run->end) {
      continue;
    }
    Vec<T> sums[chains * Height][vectors];
    clear(sums);
    for_each_column<T, Height>(run, block.sequential,
                               [&](int slot, const Vec<T>* values, Index column) {
                                 SIMDNN_UNROLL
                                 for (int v = 0; v < vectors; ++v) {
                                   const Vec<T> loaded = strip.load(row_at(b, column), v);
                                   const Vec<T> b_part = Height > 1 ? in_register(loaded) : loaded;
                                   SIMDNN_UNROLL
                                   for (int i = 0; i < Height; ++i) {
                                     Vec<T>& sum = sums[slot % chains * Height + i][v];
                                     sum = multiply_add(values[i], b_part, sum);
                                   }
                                 }
                               });
    SIMDNN_UNROLL
    for (int i = 0; i < Height; ++i) {
      T* c = row_at(block.c, row + i) + col;
      SIMDNN_UNROLL
      for (int v = 0; v < vectors; ++v) {
        SIMDNN_UNROLL
        for (int chain = 1; chain < chains; ++chain) {
          sums[i][v] += sums[chain * Height + i][v];
        }
        if (row + i < block.m) {
          strip.store(c, v, multiply_add(Vec<T>(block.alpha), sums[i][v], strip.load(c, v)));
        }
      }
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
    for_each_column<T, 1>(
        block.runs + row, block.sequential, [&](int /*slot*/, const Vec<T>* value, Index column) {
          T* c_row = row_at(c, column);
          SIMDNN_UNROLL
          for (int v = 0; v < vectors; ++v) {
            strip.store(c_row, v, multiply_add(*value, b_row[v], strip.load(c_row, v)));
          }
        });
  }
}

/// Whole vectors go in strips without masks; a ragged edge goes alone.
template <class T, int Height, class Body>
SIMDNN_INLINE void for_each_sparse_strip(Index cols, const Body& body) {
  Index col = 0;
  while (cols - col >= lanes<T>) {
    with_constant<sparse_vectors<Height>>((cols - col) / lanes<T>, [&]<int Count>(Constant<Count>) {
      body(col, Strip<T, Count, AllLanes>{});
      col += Index{Count} * lanes<T>;
    });
  }
  if (col < cols) {
    body(col, Strip<T, 1, FirstLanes>{{static_cast<int>(cols - col)}});
  }
}

template <class T, int Height>
void sparse_product(const SparseBlock<T>& block) noexcept {
  for_each_sparse_strip<T, Height>(
      block.n, [&](Index col, auto strip) { gather_strip<Height>(block, col, strip); });
}

template <class T>
void sparse_transposed_product(const SparseBlock<T>& block) noexcept {
  for_each_sparse_strip<T, 1>(block.n,
                              [&](Index col, auto strip) { scatter_strip(block, col, strip); });
}

} // namespace simdnn::kernels::SIMDNN_TARGET
