#pragma once

// The register-tiled product. A tile of c stays in registers while, for each k, a row of b is
// loaded and each element of a column of a is broadcast against it. A broadcast reads from any
// address, so a needs no packing and may have any strides.

#include "kernels/epilogue.hpp"

namespace simdnn::kernels::SIMDNN_TARGET {

/// A full tile is 6×4 or 6×2 vectors: three quarters of the registers, which leaves room for a row
/// of b and a broadcast.
inline constexpr int panel_vectors = register_count / 8;
template <class T>
inline constexpr Index panel = Index{panel_vectors} * lanes<T>;

/// Narrower tiles are taller, to keep the 8 sums in flight that two 4-cycle FMA units need.
constexpr int tile_height(int vectors) {
  return vectors == panel_vectors ? 6 : 8;
}
/// Rows between activations: a multiple of both heights.
inline constexpr Index finish_interval = 24;

struct FusedMultiplyAdd {
  template <class T>
  SIMDNN_INLINE static Vec<T> apply(Vec<T> a, Vec<T> b, Vec<T> sum) {
    return multiply_add(a, b, sum);
  }
};

/// An address to prefetch, which moves on with each k.
struct Cursor {
  std::uintptr_t address;
  Index step;
};

template <class Arithmetic, int Height, class T, class Strip>
[[gnu::noinline, gnu::flatten]] void tile(const Block<T>& block, Index row, Index col, Strip strip,
                                          Cursor ahead) {
  constexpr int vectors = Strip::vectors;
  const Index a_row = block.a.row_stride;
  const T* a = block.a.data + row * a_row;
  const T* b = block.b.data + col / panel<T> * block.b_panel_stride;
  const Rows<T> c{row_at(block.c, row), block.c.stride};

  Vec<T> sums[Height][vectors];
  clear(sums);
  SIMDNN_UNROLL
  for (int i = 0; i < Height; ++i) {
    SIMDNN_UNROLL
    for (int v = 0; v < vectors; ++v) {

      if (v * sizeof(Vec<T>) % cache_line == 0) {
        prefetch(address_of(row_at(c, i) + col) + v * sizeof(Vec<T>));
      }
    }
  }
  for (Index left = block.k; left > 0; --left) {
    Vec<T> b_row[vectors];
    SIMDNN_UNROLL
    for (int v = 0; v < vectors; ++v) {
      b_row[v] = strip.load(b, v);
    }
    SIMDNN_UNROLL
    for (int i = 0; i < Height; ++i) {
      const Vec<T> a_element(a[i * a_row]);
      SIMDNN_UNROLL
      for (int v = 0; v < vectors; ++v) {
        sums[i][v] = Arithmetic::apply(a_element, b_row[v], sums[i][v]);
      }
    }
    // One vector wide, the loop is bound by its loads and has none to spare.
    if constexpr (vectors > 1) {
      prefetch(ahead.address);
      ahead.address += ahead.step;
    }
    a += block.a.col_stride;
    b += block.b.stride;
  }
  store_tile(sums, strip, block.epilogue, col, c);
}

/// Walks c a row of tiles at a time: a's rows stay near while b's panels stream past.
template <class T, class Arithmetic = FusedMultiplyAdd>
[[gnu::flatten]] void product(const Block<T>& block) noexcept {
  const Index height = block.n > panel<T> - lanes<T> ? tile_height(panel_vectors) : tile_height(1);
  const Lookahead lookahead = block.lookahead;
  const Index step = lookahead.bytes_per_row == 0 ? 0
                                                  : ceil_div(height * lookahead.bytes_per_row,
                                                             block.k * ceil_div(block.n, panel<T>));
  const std::uintptr_t start = address_of(step == 0 ? block.c.data : lookahead.start);

  for (Index first = 0; first < block.m; first += finish_interval) {
    const Index end = smaller(first + finish_interval, block.m);
    for (Index row = first; row < end; row += height) {
      Cursor ahead{start + row * lookahead.bytes_per_row, step};
      for (Index col = 0; col < block.n; col += panel<T>) {
        with_strip<T, panel_vectors>(
            smaller(panel<T>, block.n - col), [&]<class Strip>(Strip strip) {
              with_constant<tile_height(Strip::vectors)>(
                  smaller(height, end - row), [&]<int Height>(Constant<Height>) {
                    tile<Arithmetic, Height>(block, row, col, strip, ahead);
                  });
            });
        ahead.address += step * block.k;
      }
    }
    finish_rows(block, first, end - first);
  }
}

} // namespace simdnn::kernels::SIMDNN_TARGET
