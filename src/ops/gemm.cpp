#include "simdnn/gemm.hpp"

#include "ops/arguments.hpp"
#include "ops/product.hpp"

namespace simdnn {

template <Real T>
void gemm(const Input<T>& a, const Input<T>& b, const MatrixView<T>& c,
          const GemmOptions<T>& options, const Context& context) {
  ops::require_product(ops::shape(a), ops::shape(b), ops::shape(c), options);
  runtime::Machine& machine = context.machine();
  ops::Product<T> product{a, b, c, options};
  product.options.bf16 = options.bf16 && std::is_same_v<T, float> && machine.target.bf16_supported;
  ops::multiply(machine, product, machine.pool.threads());
}

template <Real T>
struct PackedMatrix<T>::Storage {
  Isa isa{};
  AlignedVector<T> values;
  /// Has the shape of the whole matrix, as `ops::Product` takes it.
  MatrixView<const T> first_panel;
  Index panel_stride = 0;
};

template <Real T>
PackedMatrix<T>::PackedMatrix(MatrixView<const T> b, const Context& context) {
  require(b.rows >= 0 && b.cols >= 0, "PackedMatrix: a matrix cannot be ", ops::shape(b));
  const kernels::Table<T>& kernels = context.machine().kernels<T>();
  const Index width = std::min(kernels.panel, ops::round_up(b.cols, kernels.lanes));
  auto storage = std::make_shared<Storage>();
  storage->isa = context.isa();
  storage->panel_stride = b.rows * width;
  storage->values.resize(ops::ceil_div(b.cols, kernels.panel) * storage->panel_stride);
  storage->first_panel = {storage->values.data(), b.rows, b.cols, width};
  ops::pack_panels(kernels, b, width, storage->panel_stride, storage->values.data());
  storage_ = std::move(storage);
}

template <Real T>
Index PackedMatrix<T>::rows() const {
  return storage_->first_panel.rows;
}

template <Real T>
Index PackedMatrix<T>::cols() const {
  return storage_->first_panel.cols;
}

template <Real T>
void gemm(const Input<T>& a, const PackedMatrix<T>& b, const MatrixView<T>& c,
          const GemmOptions<T>& options, const Context& context) {
  const auto& packed = b.storage();
  runtime::Machine& machine = context.machine();
  ops::require_product(ops::shape(a), ops::shape(packed.first_panel), ops::shape(c), options);
  require(!options.bf16, "gemm: a packed matrix cannot be multiplied in bf16");
  if (packed.isa != machine.target.isa) {
    fail("gemm: b was packed for ", name(packed.isa), ", but the context uses ",
         name(context.isa()));
  }
  ops::multiply<T>(machine, {a, packed.first_panel, c, options, packed.panel_stride},
                   machine.pool.threads());
}

#define SIMDNN_INSTANTIATE(T)                                                                      \
  template class PackedMatrix<T>;                                                                  \
  template void gemm<T>(const Input<T>&, const Input<T>&, const MatrixView<T>&,                    \
                        const GemmOptions<T>&, const Context&);                                    \
  template void gemm<T>(const Input<T>&, const PackedMatrix<T>&, const MatrixView<T>&,             \
                        const GemmOptions<T>&, const Context&);
SIMDNN_INSTANTIATE(float)
SIMDNN_INSTANTIATE(double)
#undef SIMDNN_INSTANTIATE

} // namespace simdnn
