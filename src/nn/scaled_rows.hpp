#pragma once

#include <variant>

#include "ops/gather.hpp"
#include "simdnn/dataset.hpp"
#include "simdnn/scaling.hpp"

namespace simdnn {

/// Rows of a matrix: a range of them, or of `order` if there is one.
struct RowList {
  const Index* order = nullptr;
  ops::Range range;

  Index size() const { return range.count; }
  Index operator[](Index i) const {
    return order != nullptr ? order[range.first + i] : range.first + i;
  }
  RowList part(ops::Range part) const { return {order, {range.first + part.first, part.count}}; }
};

/// The rows of a set's features that belong to it.
inline RowList source_rows(const Dataset& data) {
  return {data.selection ? data.selection->data() : nullptr, {0, data.rows()}};
}

template <class T>
void load_scaled(const kernels::Table<T>& kernels, const Features& features, const Scaling& scaling,
                 RowList rows, MatrixView<T> to) {
  const bool listed = rows.order != nullptr;
  std::visit(
      [&](const auto& raw) {
        ops::gather(kernels, listed ? raw : ops::rows_of(raw, rows.range),
                    listed ? rows.order + rows.range.first : nullptr,
                    scaling.empty() ? nullptr : scaling.offset.data(), scaling.factor.data(), to);
      },
      features);
}

} // namespace simdnn
