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
/// Rows between activations.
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

/// Walks c a row of tiles at a time: a's rows stay near while b's panels stream past. `edge` covers
/// the last panel.
template <class Arithmetic, class T, class Edge>
[[gnu::noinline, gnu::flatten]] void walk_tiles(const Block<T>& block, Index edge_col, Edge edge) {
  const Index height = edge_col == 0 ? tile_height(Edge::vectors) : tile_height(panel_vectors);
  const Index bytes_per_row = block.lookahead.bytes_per_row;
  const Index step = bytes_per_row == 0
                         ? 0
                         : ceil_div(height * bytes_per_row, block.k * (edge_col / panel<T> + 1));
  const std::uintptr_t start = address_of(step == 0 ? block.c.data : block.lookahead.start);

  Index finished = 0;
  for (Index row = 0; row < block.m;) {
    with_constant<tile_height(Edge::vectors)>(
        smaller(height, block.m - row), [&]<int Height>(Constant<Height>) {
          Cursor ahead{start + row * bytes_per_row, step};
          if constexpr (Height <= tile_height(panel_vectors)) {
            for (Index col = 0; col < edge_col; col += panel<T>, ahead.address += step * block.k) {
              tile<Arithmetic, Height>(block, row, col, full_strip<T, panel_vectors>(), ahead);
            }
          }
          tile<Arithmetic, Height>(block, row, edge_col, edge, ahead);
          row += Height;
        });
    if (row - finished >= finish_interval || row == block.m) {
      finish_rows(block.epilogue, finished, row - finished, block.n, block.c);
      finished = row;
    }
  }
}

template <class T, class Arithmetic = FusedMultiplyAdd>
void product(const Block<T>& block) noexcept {
  const Index edge_col = (block.n - 1) / panel<T> * panel<T>;
  with_strip<T, panel_vectors>(block.n - edge_col,
                               [&](auto edge) { walk_tiles<Arithmetic>(block, edge_col, edge); });
}

} // namespace simdnn::kernels::SIMDNN_TARGET
