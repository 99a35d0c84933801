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
/// The rows that cross all panels together, and are then activated. A multiple of both heights.
inline constexpr Index group_rows = 24;

/// A term of a 6×2 tile is too short to hide its loop's branches. So that loop is unrolled, and
/// prefetches a line that it already has when there is nothing to prefetch.
inline constexpr bool terms_are_short = panel_vectors == 2;
inline constexpr int terms_per_turn = terms_are_short ? 2 : 1;

struct FusedMultiplyAdd {
  template <class T>
  SIMDNN_INLINE static Vec<T> apply(Vec<T> a, Vec<T> b, Vec<T> sum) {
    return multiply_add(a, b, sum);
  }
};

/// Where a column of tiles prefetches: from `start`, `step` bytes further with each k, and from
/// `tile_step` further for each tile. No step, no prefetch.
struct Stream {
  std::uintptr_t start;
  Index step;
  Index tile_step;
};

template <int Height, int Vectors, class T>
SIMDNN_INLINE void prefetch_tile(const T* corner, Index stride) {
  _Pragma("GCC unroll 1") for (int i = 0; i < Height; ++i, corner += stride) {
    SIMDNN_UNROLL
    for (std::size_t byte = 0; byte < Vectors * sizeof(Vec<T>); byte += cache_line) {
      prefetch(address_of(corner) + byte);
    }
  }
}

/// Computes `count` tiles, one below the other.
template <class Arithmetic, int Height, class T, class Strip>
[[gnu::noinline, gnu::flatten]] void tiles(const Block<T>& block, Index row, Index count, Index col,
                                           Strip strip, const Stream& stream) {
  constexpr int vectors = Strip::vectors;
  const Index a_row = block.a.row_stride;
  const Index a_col = block.a.col_stride;
  const Index b_stride = block.b.stride;
  const Index step = stream.step;
  const T* const b_panel = block.b.data + col / panel<T> * block.b_panel_stride;
  for (Index tile = 0; tile < count; ++tile, row += Height) {
    const T* a = block.a.data + row * a_row;
    const T* b = b_panel;
    const Rows<T> c{row_at(block.c, row), block.c.stride};
    if (block.lookahead.tiles_of_c) {
      prefetch_tile<Height, vectors>(c.data + col, c.stride);
    }
    std::uintptr_t ahead = step != 0 ? stream.start + tile * stream.tile_step : address_of(b);
    Vec<T> sums[Height][vectors];
    clear(sums);
#pragma GCC unroll terms_per_turn
    for (Index left = block.k; left > 0; --left, a += a_col, b += b_stride) {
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
      if (terms_are_short || step != 0) {
        prefetch(ahead);
        ahead += step;
      }
    }
    store_tile(sums, strip, block.epilogue, col, c);
  }
}

/// What panel number `index` of `panels` prefetches for a group of rows.
template <class T>
SIMDNN_INLINE Stream stream_for(const Block<T>& block, Index row, Index height, Index index,
                                Index panels) {
  const Lookahead& lookahead = block.lookahead;
  // Each of the last panels takes one row from each tile of the next group.
  if (const Index offset = index - (panels - height); lookahead.rows_of_a && offset >= 0) {
    const Index row_bytes = block.a.row_stride * Index{sizeof(T)};
    return {address_of(block.a.data) + (row + group_rows + offset) * row_bytes, sizeof(T),
            height * row_bytes};
  }
  if (lookahead.bytes_per_row == 0) {
    return {};
  }
  if (lookahead.bytes_per_term != 0) {
    return {address_of(lookahead.start) + row * lookahead.bytes_per_row,
            index == 0 ? lookahead.bytes_per_term : 0, height * lookahead.bytes_per_row};
  }
  // The panels share out each tile's part of the stream.
  const Index tile_bytes = height * lookahead.bytes_per_row;
  const Index step = ceil_div(tile_bytes, block.k * panels);
  return {address_of(lookahead.start) + row * lookahead.bytes_per_row + index * step * block.k,
          step, tile_bytes};
}

/// Covers some rows of one panel with full tiles, and shorter ones at the end.
template <class Arithmetic, class T, class Strip>
SIMDNN_INLINE void cover(const Block<T>& block, Index row, Index rows, Index col, Strip strip) {
  constexpr int height = tile_height(Strip::vectors);
  Stream stream = stream_for(block, row, height, col / panel<T>, ceil_div(block.n, panel<T>));
  // A last tile with too few sums in flight takes rows from the one before it.
  const Index last_sums = rows % height * Strip::vectors;
  const bool borrows = Strip::vectors > 1 && rows > height && last_sums > 0 && last_sums < 8;
  const Index count = rows / height - (borrows ? 1 : 0);
  if (count > 0) {
    tiles<Arithmetic, height>(block, row, count, col, strip, stream);
  }
  stream.start += count * stream.tile_step;
  for (Index left = rows - count * height; left > 0; stream.start += stream.tile_step) {
    const Index taken = left < height ? left : left / 2;
    with_constant<height - 1>(taken, [&]<int Height>(Constant<Height>) {
      tiles<Arithmetic, Height>(block, row + rows - left, 1, col, strip, stream);
    });
    left -= taken;
  }
}

template <class T, class Arithmetic = FusedMultiplyAdd>
[[gnu::flatten]] void product(const Block<T>& block) noexcept {
  const Index group =
      block.n <= panel<T> && !has_second_pass(block.epilogue) ? block.m : group_rows;
  for (Index row = 0; row < block.m; row += group) {
    const Index rows = smaller(group, block.m - row);
    for (Index col = 0; col < block.n; col += panel<T>) {
      with_strip<T, panel_vectors>(smaller(panel<T>, block.n - col), [&](auto strip) {
        cover<Arithmetic>(block, row, rows, col, strip);
      });
    }
    finish_rows(block.epilogue, row, rows, block.n, block.c);
  }
}

} // namespace simdnn::kernels::SIMDNN_TARGET
