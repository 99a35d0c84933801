#include "ops/plan.hpp"

#include <array>
#include <bit>
#include <cstdlib>
#include <limits>

namespace simdnn::ops {
namespace {

/// What a block may take of the smallest common L1 cache.
constexpr Index l1_bytes = 32 * kib;

/// In vector multiply-adds.
struct Costs {
  double tiles;
  double dots;
};

/// Dot products waste no lanes on a narrow c and read bᵀ where it lies, but each ends in a
/// reduction.
template <class T>
Costs estimate(Index lanes, const MatrixView<const T>& a, const MatrixView<const T>& b,
               const MatrixView<T>& c) {
  constexpr double reduction = 6;
  constexpr double transposing = 8; // For each vector.
  const auto real = [](Index value) { return static_cast<double>(value); };
  // A shift, as divisions would add up to a tenth of a small product.
  const int shift = std::countr_zero(static_cast<std::uint64_t>(lanes));
  const auto vectors = [&](Index count) { return real((count + lanes - 1) >> shift); };
  const double m = real(c.rows);
  const double c_vectors = vectors(c.cols);
  const double b_along_n = real(b.rows) * c_vectors;
  const double b_along_k = real(b.cols) * vectors(b.rows);
  const double packing = transposing * std::max(b_along_k, b_along_n);
  const double staging =
      has_contiguous_rows(c) ? 0 : 200 + 1.5 * transposing * std::max(m, real(lanes)) * c_vectors;
  const double tiles = m * b_along_n + (has_contiguous_rows(b) ? 0 : packing);
  const double dots =
      m * (1.125 * b_along_k + reduction * real(c.cols)) + (b.row_stride == 1 ? 0 : packing);
  return {tiles + staging,
          a.col_stride == 1 ? dots + staging : std::numeric_limits<double>::infinity()};
}

} // namespace

template <class T>
bool is_better_transposed(const kernels::Table<T>& kernels, const Product<T>& product) {
  if (!product.options.bias.empty() || product.b_panel_stride != 0 || product.a_is_paired) {
    return false;
  }
  const Costs as_given = estimate(kernels.lanes, product.a, product.b, product.c);
  const Costs turned = estimate(kernels.lanes, product.b.transposed(), product.a.transposed(),
                                product.c.transposed());
  return 1.1 * std::min(turned.tiles, turned.dots) < std::min(as_given.tiles, as_given.dots);
}

template <class T>
Plan choose_plan(const kernels::Table<T>& kernels, const Product<T>& product) {
  constexpr Index size = sizeof(T);
  const auto [m, n, k] = std::array{product.c.rows, product.c.cols, product.b.rows};
  const MatrixView<const T>& a = product.a;
  const MatrixView<const T>& b = product.b;
  const bool bf16 = product.options.bf16;
  const Costs costs = estimate(kernels.lanes, a, b, product.c);
  if (costs.dots < costs.tiles && product.b_panel_stride == 0 && !bf16) {
    return {Method::dots, even_part(k, 8 * kib / size, 16), false, b.row_stride != 1};
  }

  const Index panels = ceil_div(n, kernels.panel);
  // Tiles walk down the columns of b. That is slow when its rows are far apart and out of L1.
  const bool b_is_scattered = product.b_panel_stride == 0 && std::abs(b.row_stride) * size > 512 &&
                              k * std::abs(b.row_stride) * size > l1_bytes;
  const bool pack_b = product.b_panel_stride == 0 &&
                      (!has_contiguous_rows(b) || (b_is_scattered && m > 48 && !bf16));
  // Likewise along the rows of aᵀ, where each term is in a cache line of its own.
  const bool a_is_scattered = std::abs(a.col_stride) * size > 64;
  const bool a_collides = a.col_stride * size % kib == 0 && k > 16;
  const bool pack_a = bf16 ? !product.a_is_paired
                           : a_is_scattered && m > 1 && (a_collides || (k > 128 && n * size > kib));

  // Deep if all of b's columns fit L2 even so; otherwise shallow, to make room for more of them.
  Index depth = panels * kernels.panel * size * std::min<Index>(k, 1024) <= 512 * kib ? 1024 : 256;
  if (a_is_scattered && !pack_a && m > 1) {
    // A large aᵀ streams through L2 two blocks at a time: the one in use and the one on its way.
    depth =
        k <= 256 ? 128 : std::clamp<Index>(160 * kib / (std::abs(a.col_stride) * size), 48, 128);
  }
  if (b_is_scattered && !pack_b && !bf16 && k * n * size > 512 * kib) {
    depth = 64; // Few enough rows at once for the hardware to prefetch along each.
  }
  return {m == 1 && !bf16 ? Method::one_row : Method::tiles,
          even_part(k, bf16 && a_is_scattered ? 2 * depth : depth, 16), pack_a, pack_b};
}

template Plan choose_plan(const kernels::Table<float>&, const Product<float>&);
template Plan choose_plan(const kernels::Table<double>&, const Product<double>&);
template bool is_better_transposed(const kernels::Table<float>&, const Product<float>&);
template bool is_better_transposed(const kernels::Table<double>&, const Product<double>&);

} // namespace simdnn::ops
