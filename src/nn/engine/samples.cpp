#include "nn/engine/samples.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "ops/sparse_index.hpp"
#include "runtime/require.hpp"

namespace simdnn::engine {
namespace {

/// Only the ratios of weights matter, so they are divided by a power of two that keeps their sums
/// within float's range. Processes that add their sums together must keep a common unit.
int weight_exponent(const Dataset& data, const TrainOptions& options) {
  double largest = 0;
  for (Index row = 0; !data.weights.empty() && row < data.rows(); ++row) {
    largest = std::max(largest, data.weights[data.source_row(row)]);
  }
  const int exponent = largest > 0 ? std::ilogb(largest) : 0;
  require(!options.all_reduce || std::abs(exponent) < 50, "the largest row weight is ", largest,
          "; with all_reduce, scale the weights to be nearer 1");
  return options.all_reduce ? 0 : exponent;
}

} // namespace

template <class T>
Samples<T>::Samples(runtime::Machine& machine, const Dataset& data, const Network& network)
    : machine_(machine), data_(data), scaling_(network.feature_scaling), nonzeros_(data.rows()) {
  if (data.task() == Task::classify) {
    labels_.resize(rows());
    for (Index row = 0; row < rows(); ++row) {
      labels_[row] = data.labels[data.source_row(row)];
    }
  } else {
    targets_ = Matrix<T>(rows(), data.outputs());
    load_scaled(machine.kernels<T>(), data.targets, network.target_scaling, source_rows(data),
                targets_.view());
  }
  survey();
}

/// Counts each row's non-zeros, and looks for values that are not finite.
template <class T>
void Samples<T>::survey() {
  constexpr Index not_finite = -1;
  const kernels::Table<T>& kernels = machine_.kernels<T>();
  const AlignedVector<T> zeros(cols());
  for_each_tile(16, [&](ops::Range range, MatrixView<const T> values) {
    for (Index i = 0; i < range.count; ++i) {
      const bool finite = kernels.inner_product(values.cols, &values(i, 0), zeros.data()) == 0;
      nonzeros_[range.first + i] =
          finite ? ops::count_nonzeros(kernels, values.row_range(i, 1)) : not_finite;
    }
  });
  if (const auto bad = std::ranges::find(nonzeros_, not_finite); bad != nonzeros_.end()) {
    fail("row ", data_.source_row(bad - nonzeros_.begin()),
         " has a feature that is not finite, or is too large once it is scaled");
  }
}

template <class T>
void Samples<T>::weigh(const TrainOptions& options) {
  const bool balance_classes = options.balance_classes;
  if (data_.weights.empty() && !balance_classes) {
    return;
  }
  std::vector<double> class_rows(balance_classes ? data_.classes : 0);
  for (Index row = 0; balance_classes && row < rows(); ++row) {
    ++class_rows[labels_[row]];
  }
  const auto present =
      static_cast<double>(std::ranges::count_if(class_rows, [](double n) { return n > 0; }));
  const int exponent = weight_exponent(data_, options);
  weights_.resize(rows());
  for (Index row = 0; row < rows(); ++row) {
    const double own =
        data_.weights.empty() ? 1 : std::ldexp(data_.weights[data_.source_row(row)], -exponent);
    const double of_class =
        balance_classes ? static_cast<double>(rows()) / (present * class_rows[labels_[row]]) : 1;
    weights_[row] = static_cast<T>(own * of_class);
  }
}

template <class T>
Index Samples<T>::nonzeros(ops::Range rows) const {
  return std::reduce(nonzeros_.begin() + rows.first, nonzeros_.begin() + rows.end());
}

template <class T>
void Samples<T>::load(RowList rows, MatrixView<T> to) const {
  const kernels::Table<T>& kernels = machine_.kernels<T>();
  if (rows.order == nullptr || !data_.selection) {
    load_scaled(kernels, data_.features, scaling_,
                rows.order == nullptr ? source_rows(data_).part(rows.range) : rows, to);
    return;
  }
  // A shuffle of a selection: two lists to look through.
  std::array<Index, 64> sources; // NOLINT(cppcoreguidelines-pro-type-member-init)
  for (Index first = 0; first < rows.size(); first += std::ssize(sources)) {
    const Index count = std::min(rows.size() - first, std::ssize(sources));
    for (Index i = 0; i < count; ++i) {
      sources[i] = data_.source_row(rows[first + i]);
    }
    load_scaled(kernels, data_.features, scaling_, {sources.data(), {0, count}},
                to.row_range(first, count));
  }
}

template <class T>
MatrixView<const T> Samples<T>::in_place() const {
  const auto* view = std::get_if<MatrixView<const T>>(&data_.features);
  const bool usable =
      view != nullptr && view->col_stride == 1 && scaling_.empty() && !data_.selection;
  return usable ? *view : MatrixView<const T>{};
}

template class Samples<float>;
template class Samples<double>;

} // namespace simdnn::engine
