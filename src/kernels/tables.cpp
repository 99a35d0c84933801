// Compiled once for each instruction set, to export that set's table.

#include "kernels/activation.hpp"
#include "kernels/bf16.hpp"
#include "kernels/copy.hpp"
#include "kernels/dot.hpp"
#include "kernels/dropout.hpp"
#include "kernels/loss.hpp"
#include "kernels/nonzeros.hpp"
#include "kernels/peak.hpp"
#include "kernels/product.hpp"
#include "kernels/row_product.hpp"
#include "kernels/softmax.hpp"
#include "kernels/sparse.hpp"
#include "kernels/table.hpp"
#include "kernels/update.hpp"

namespace simdnn::kernels {
namespace SIMDNN_TARGET {

template <class T, int Height>
constexpr SparseTable<T> sparse_table{sizeof(Quad<T, Height>), count_columns<T>,
                                      write_run<T, Height>, sparse_product<T, Height>};

template <class T>
constexpr Table<T> table{
    .lanes = lanes<T>,
    .panel = panel<T>,
    .product = product<T>,
    .row_product = row_product<T>,
    .dot = dot<T>,
    .single_rows = sparse_table<T, 1>,
    .paired_rows = sparse_table<T, 2>,
    .sparse_transposed_product = sparse_transposed_product<T>,
    .copy = copy<T>,
    .gather_bytes = gather<std::uint8_t, T>,
    .gather_floats = gather<float, T>,
    .gather_doubles = gather<double, T>,
    .activate = activate<T>,
    .differentiate = differentiate<T>,
    .dropout = dropout<T>,
    .exp = exp_rows<T>,
    .softmax = softmax<T>,
    .log_softmax = log_softmax<T>,
    .cross_entropy = cross_entropy<T>,
    .soft_cross_entropy = soft_cross_entropy<T>,
    .squared_error = squared_error<T>,
    .sgd = sgd<T>,
    .adam = adam<T>,
    .inner_product = inner_product<T>,
    .combine = combine<T>,
    .saturate = saturate<T>,
};

} // namespace SIMDNN_TARGET

// Constant, so that no code for this instruction set runs before the CPU has been checked.
constinit const Tables SIMDNN_TARGET_TABLES{
    SIMDNN_TARGET::table<float>, SIMDNN_TARGET::table<double>, SIMDNN_TARGET::bf16_table};

} // namespace simdnn::kernels
