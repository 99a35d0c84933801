#include "ops/blocking.hpp"

#include <array>
#include <cstdlib>

namespace simdnn::ops {
namespace {

constexpr Index kib = 1024;
/// What a block may take of the smallest common L1 cache.
constexpr Index l1_bytes = 32 * kib;
/// MC: the rows of a that are packed at once. A multiple of every tile's height.
constexpr Index packed_rows = 48;

/// Dot products waste no lanes on a narrow c and need no transpose of bᵀ, but each ends in a
/// reduction. Costs are in multiply-adds.
template <class T>
bool dots_are_cheaper(const kernels::Table<T>& kernels, const Product<T>& product) {
  const auto [m, n, k] = std::array{product.c.rows, product.c.cols, product.b.rows};
  if (product.a.col_stride != 1 || product.b_panel_stride != 0 || product.options.bf16) {
    return false;
  }
  constexpr Index reduction = 6;
  const Index rows = std::min<Index>(m, 1024); // Enough to amortise any packing.
  const Index along_k = n * ceil_div(k, kernels.lanes);
  const Index along_n = k * ceil_div(n, kernels.lanes);
  const Index transpose = 8 * std::max(along_k, along_n);
  const bool b_is_transposed = product.b.row_stride == 1;
  const Index dots =
      rows * (along_k + along_k / 8 + reduction * n) + (b_is_transposed ? 0 : transpose);
  const Index tiles = rows * along_n + (has_contiguous_rows(product.b) ? 0 : transpose);
  return dots < tiles;
}

template <class T>
class Blocks {
public:
  Blocks(const runtime::Machine& machine, const Product<T>& product, const Plan& plan)
      : kernels_(machine.kernels<T>()), bf16_(machine.target.tables->bf16), product_(product),
        plan_(plan), b_bytes_(std::min(machine.l2_bytes * 5 / 8, packed_b_bytes)) {}

  /// A block of b stays in L2 while all of a passes by it.
  void run() {
    const auto [m, n, k] = std::array{product_.c.rows, product_.c.cols, product_.b.rows};
    const Index panel = kernels_.panel;
    const Index width =
        n <= panel
            ? n
            : even_part(n,
                        std::max<Index>(b_bytes_ / (plan_.depth * panel * Index{sizeof(T)}), 1) *
                            panel,
                        panel);
    const Index height = plan_.pack_a ? packed_rows : m;
    for (Index col = 0; col < n; col += width) {
      const Range cols{col, std::min(width, n - col)};
      for (Index term = 0; term < k; term += plan_.depth) {
        const Range terms{term, std::min(plan_.depth, k - term)};
        block_.n = cols.count;
        block_.k = product_.options.bf16 ? ceil_div(terms.count, 2) : terms.count;
        set_b(terms, cols);
        for (Index row = 0; row < m; row += height) {
          const Range rows{row, std::min(height, m - row)};
          block_.m = rows.count;
          set_a(rows, terms);
          set_c(rows, cols, terms);
          compute();
        }
      }
    }
  }

private:
  void set_b(Range terms, Range cols) {
    const Index panel = kernels_.panel;
    MatrixView<const T> b = product_.b.row_range(terms.first, terms.count);
    if (product_.b_panel_stride != 0) {
      block_.b = {b.data + cols.first / panel * product_.b_panel_stride, b.row_stride};
      block_.b_panel_stride = product_.b_panel_stride;
      return;
    }
    b = b.col_range(cols.first, cols.count);
    T* packed =
        plan_.pack_b || product_.options.bf16 ? reinterpret_cast<T*>(runtime::scratch()) : nullptr;
    if (plan_.method == Method::dots) {
      block_.b = in(b.transposed());
      if (plan_.pack_b) {
        block_.b = {packed, padded_stride<T>(b.rows)};
        kernels_.copy(b.cols, b.rows, strided(b.transposed()), {packed, block_.b.stride});
      }
      return;
    }
    const Index width = std::min(panel, round_up(b.cols, kernels_.lanes));
    block_.b = in(b);
    block_.b_panel_stride = panel;
    if (plan_.pack_b) {
      block_.b = {packed, width};
      block_.b_panel_stride = b.rows * width;
      pack_panels(kernels_, b, width, block_.b_panel_stride, packed);
    }
    if constexpr (std::is_same_v<T, float>) {
      if (product_.options.bf16) {
        for (Index index = 0; index * panel < b.cols; ++index) {
          bf16_.pair_rows(b.rows, part(b.cols, panel, index).count,
                          {block_.b.data + index * block_.b_panel_stride, block_.b.stride},
                          {packed + index * block_.k * width, width});
        }
        block_.b = {packed, width};
        block_.b_panel_stride = block_.k * width;
      }
    }
  }

  void set_a(Range rows, Range terms) {
    const MatrixView<const T> a =
        window(product_.a, rows, product_.a_is_paired ? Range{terms.first / 2, block_.k} : terms);
    block_.a = strided(a);
    block_.lookahead = {};
    block_.lookahead.tiles_of_c = product_.c.rows * product_.c.cols * Index{sizeof(T)} > b_bytes_;
    if (!plan_.pack_a) {
      look_ahead(a);
      return;
    }
    const MatrixView<T> packed(reinterpret_cast<T*>(runtime::scratch() + packed_b_bytes), a.rows,
                               a.cols, padded_stride<T>(a.cols));
    const bool pairs_from_source = product_.options.bf16 && has_contiguous_rows(a);
    if (!pairs_from_source) {
      copy(kernels_, a, packed);
    }
    if constexpr (std::is_same_v<T, float>) {
      if (product_.options.bf16) {
        bf16_.pair_columns(a.rows, a.cols, pairs_from_source ? in(a) : in(packed), out(packed));
      }
    }
    block_.a = strided(packed);
  }

  /// Where a is large and lies in one piece, streams in the part that comes next.
  void look_ahead(const MatrixView<const T>& a) {
    constexpr Index size = sizeof(T);
    if (a.rows * product_.a.cols * size < (product_.a_is_streamed ? 0 : b_bytes_)) {
      return;
    }
    kernels::Lookahead& lookahead = block_.lookahead;
    if (a.col_stride == 1 && a.row_stride <= 2 * a.cols && a.row_stride > 0) {
      const Index rows_ahead =
          std::max<Index>(block_.n > kernels_.panel ? 24 : 12, 4 * kib / size / a.row_stride);
      lookahead.start = a.data + std::min(rows_ahead, a.rows) * a.row_stride;
      lookahead.bytes_per_row = a.row_stride * size;
    } else if (a.row_stride == 1 && a.col_stride <= 2 * a.rows && a.col_stride > 0 &&
               a.cols * a.col_stride * size <= b_bytes_ / 2) {
      lookahead.start = a.data + a.cols * a.col_stride;
      lookahead.bytes_per_row = ceil_div(a.cols * a.col_stride * size, a.rows);
    } else if (a.row_stride == 1) {
      lookahead.start = a.data + std::min(2 * elements_in_line<T>, a.rows);
      lookahead.bytes_per_row = size;
      lookahead.bytes_per_term = a.col_stride * size;
    }
  }

  /// The first terms meet beta, and the last ones the rest of the epilogue.
  void set_c(Range rows, Range cols, Range terms) {
    block_.c = {&product_.c(rows.first, cols.first), product_.c.row_stride};
    kernels::Epilogue<T>& epilogue = block_.epilogue;
    epilogue = epilogue_of(product_.options);
    if (terms.first > 0) {
      epilogue.beta = 1;
    }
    if (terms.end() < product_.b.rows) {
      epilogue.bias = nullptr;
      epilogue.activation = epilogue.derivative = Activation::identity;
    }
    if (epilogue.bias != nullptr) {
      epilogue.bias += cols.first;
    }
    if (epilogue.derivative != Activation::identity) {
      epilogue.saved.data = &product_.options.saved(rows.first, cols.first);
    }
  }

  void compute() const {
    if constexpr (std::is_same_v<T, float>) {
      if (product_.options.bf16) {
        bf16_.product(block_);
        return;
      }
    }
    switch (plan_.method) {
    case Method::tiles:
      return kernels_.product(block_);
    case Method::one_row:
      return kernels_.row_product(block_);
    case Method::dots:
      return kernels_.dot(block_);
    }
  }

  const kernels::Table<T>& kernels_;
  const kernels::Bf16Table& bf16_;
  const Product<T>& product_;
  const Plan& plan_;
  Index b_bytes_;
  kernels::Block<T> block_{};
};

} // namespace

template <class T>
Plan choose_plan(const kernels::Table<T>& kernels, const Product<T>& product) {
  constexpr Index size = sizeof(T);
  const auto [m, n, k] = std::array{product.c.rows, product.c.cols, product.b.rows};
  const MatrixView<const T>& a = product.a;
  const MatrixView<const T>& b = product.b;
  if (dots_are_cheaper(kernels, product)) {
    return {Method::dots, even_part(k, 8 * kib / size, 16), false, b.row_stride != 1};
  }

  const bool bf16 = product.options.bf16;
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

template <class T>
void multiply_blocks(const runtime::Machine& machine, const Product<T>& product, const Plan& plan) {
  Blocks<T>(machine, product, plan).run();
}

template Plan choose_plan(const kernels::Table<float>&, const Product<float>&);
template Plan choose_plan(const kernels::Table<double>&, const Product<double>&);
template void multiply_blocks(const runtime::Machine&, const Product<float>&, const Plan&);
template void multiply_blocks(const runtime::Machine&, const Product<double>&, const Plan&);

} // namespace simdnn::ops
