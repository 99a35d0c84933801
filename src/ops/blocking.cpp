#include "ops/blocking.hpp"

#include <array>

namespace simdnn::ops {
namespace {

/// MC: the rows of a that are packed at once. A multiple of every tile's height.
constexpr Index packed_rows = 48;

template <class T>
class Blocks {
public:
  Blocks(const runtime::Machine& machine, const Product<T>& product, const Plan& plan)
      : kernels_(machine.kernels<T>()), bf16_(machine.target.tables->bf16), product_(product),
        plan_(plan), b_bytes_(std::min(machine.l2_bytes / 2, packed_b_bytes)) {}

  /// A block of b stays in L2 while all of a passes by it.
  void run() {
    const auto [m, n, k] = std::array{product_.c.rows, product_.c.cols, product_.b.rows};
    const Index panel = kernels_.panel;
    const Index panels_that_fit =
        n <= panel ? 1 : b_bytes_ / (plan_.depth * panel * Index{sizeof(T)});
    const Index width = even_part(n, std::max<Index>(panels_that_fit, 1) * panel, panel);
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

  /// Where a is not in cache, prefetches the part that comes next: later rows of a row-major a; and
  /// of aᵀ, the next block if two fit L2, or else the next lines of this one.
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
    } else {
      lookahead.rows_of_a = a.col_stride == 1;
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
void multiply_blocks(const runtime::Machine& machine, const Product<T>& product, const Plan& plan) {
  Blocks<T>(machine, product, plan).run();
}

template void multiply_blocks(const runtime::Machine&, const Product<float>&, const Plan&);
template void multiply_blocks(const runtime::Machine&, const Product<double>&, const Plan&);

} // namespace simdnn::ops
