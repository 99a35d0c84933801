#include <numeric>
#include <vector>

#include "ops/arguments.hpp"
#include "ops/sparse_index.hpp"
#include "ops/staging.hpp"
#include "runtime/buffer.hpp"
#include "simdnn/gemm.hpp"

namespace simdnn {
namespace {

/// Rows are indexed and multiplied in tiles whose part of c stays in L2.
constexpr Index tile_rows = 256;

/// c += alpha·s(rows, :)·b, one band and one panel of b at a time, copied so as to fit L1.
template <class T>
void add_product(const kernels::Table<T>& kernels, const ops::SparseLayout<T>& layout,
                 const kernels::Run* s, Index all_rows, ops::Range rows,
                 const ops::Product<T>& product) {
  constexpr Index panel = kernels::sparse_panel_bytes / sizeof(T);
  const MatrixView<const T>& b = product.b;
  if (b.cols <= panel && b.row_stride <= panel && ops::has_contiguous_rows(b)) {
    layout.add_product(s, all_rows, rows, b, product.c, product.options.alpha);
    return;
  }
  const Index depth = ops::band_width(b.rows);
  for (Index band = 0; band * depth < b.rows; ++band, s += layout.runs(all_rows, 1)) {
    const ops::Range terms = ops::part(b.rows, depth, band);
    for (Index index = 0; index * panel < b.cols; ++index) {
      const ops::Range cols = ops::part(b.cols, panel, index);
      const MatrixView<T> packed(reinterpret_cast<T*>(runtime::scratch()), terms.count, cols.count,
                                 panel);
      ops::copy(kernels, ops::window(b, terms, cols), packed);
      layout.add_product(s, all_rows, rows, packed, ops::cols_of(product.c, cols),
                         product.options.alpha);
    }
  }
}

template <class T>
Index count_nonzeros(MatrixView<const T> matrix) {
  matrix = matrix.row_stride == 1 ? matrix.transposed() : matrix;
  Index found = 0;
  for (Index row = 0; row < matrix.rows; ++row) {
    for (Index col = 0; col < matrix.cols; ++col) {
      found += matrix(row, col) != 0 ? 1 : 0;
    }
  }
  return found;
}

} // namespace

/// The format is the same for every instruction set.
template <Real T>
struct SparseMatrix<T>::Storage {
  ops::Shape shape{};
  Index nonzeros = 0;
  ops::RunHeight height{};
  AlignedVector<kernels::Run> runs;
  runtime::Buffer<std::byte> memory;
};

template <Real T>
SparseMatrix<T>::SparseMatrix(MatrixView<const T> a, const Context& context) {
  require(a.rows >= 0 && a.cols >= 0, "SparseMatrix: a matrix cannot be ", ops::shape(a));
  runtime::Machine& machine = context.machine();
  const Index tiles = ops::ceil_div(a.rows, tile_rows);
  const int threads = machine.pool.threads_for(static_cast<double>(a.rows * a.cols));
  const auto rows_of_tile = [&](Index tile) {
    return ops::rows_of(a, ops::part(a.rows, tile_rows, tile));
  };
  const auto layout = ops::SparseLayout<T>::best_for(machine.kernels<T>(), rows_of_tile(tiles / 2));

  std::vector<Index> nonzeros(tiles);
  std::vector<Index> offsets(tiles + 1);
  machine.pool.run(tiles, threads, [&](Index tile, int /*thread*/) {
    nonzeros[tile] = count_nonzeros(rows_of_tile(tile));
    offsets[tile + 1] = layout.bytes(rows_of_tile(tile));
  });
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());

  auto storage = std::make_shared<Storage>();
  storage->shape = ops::shape(a);
  storage->nonzeros = std::reduce(nonzeros.begin(), nonzeros.end());
  storage->height = layout.height();
  storage->runs = ops::allocate_runs(layout.runs(a.rows, a.cols));
  storage->memory = runtime::Buffer<std::byte>(offsets.back());
  machine.pool.run(tiles, threads, [&](Index tile, int /*thread*/) {
    layout.build(rows_of_tile(tile), &storage->runs[layout.runs(tile * tile_rows, a.cols)],
                 storage->memory.data() + offsets[tile]);
  });
  storage_ = std::move(storage);
}

template <Real T>
Index SparseMatrix<T>::rows() const {
  return storage_->shape.rows;
}

template <Real T>
Index SparseMatrix<T>::cols() const {
  return storage_->shape.cols;
}

template <Real T>
double SparseMatrix<T>::density() const {
  return static_cast<double>(storage_->nonzeros) /
         static_cast<double>(std::max<Index>(rows() * cols(), 1));
}

template <Real T>
void gemm(const SparseMatrix<T>& a, const Input<T>& b, const MatrixView<T>& c,
          const GemmOptions<T>& options, const Context& context) {
  const auto& index = a.storage();
  ops::require_product(index.shape, ops::shape(b), ops::shape(c), options);
  if (c.empty()) {
    return;
  }
  runtime::Machine& machine = context.machine();
  const kernels::Table<T>& kernels = machine.kernels<T>();
  const ops::SparseLayout<T> layout(kernels, index.height);
  const ops::Product<T> whole{{nullptr, c.rows, 0, 0}, b, c, options};
  const double cycles = static_cast<double>(index.nonzeros + 4 * c.rows) *
                        static_cast<double>(ops::ceil_div(c.cols, kernels.lanes));
  machine.pool.run(ops::ceil_div(c.rows, tile_rows), machine.pool.threads_for(cycles),
                   [&](Index tile, int /*thread*/) {
                     const ops::Range rows = ops::part(c.rows, tile_rows, tile);
                     const kernels::Run* s = &index.runs[layout.runs(rows.first, b.rows)];
                     ops::with_contiguous_output(
                         kernels, whole.part(rows, {0, c.cols}, kernels.panel),
                         [&](const ops::Product<T>& part, ops::Range part_rows) {
                           ops::apply_epilogue(kernels, part.c,
                                               {.beta = options.beta, .bias = part.options.bias});
                           if (options.alpha != 0) {
                             add_product(kernels, layout, s, rows.count, part_rows, part);
                           }
                           ops::apply_activations(kernels, part.c, part.options);
                         });
                   });
}

template class SparseMatrix<float>;
template class SparseMatrix<double>;
template void gemm<float>(const SparseMatrix<float>&, const Input<float>&, const MatrixView<float>&,
                          const GemmOptions<float>&, const Context&);
template void gemm<double>(const SparseMatrix<double>&, const Input<double>&,
                           const MatrixView<double>&, const GemmOptions<double>&, const Context&);

} // namespace simdnn
