#include "simdnn/dataset.hpp"

#include <cmath>

#include "runtime/require.hpp"

namespace simdnn {
namespace {

Index feature_rows(const Dataset& data) {
  return std::visit([](auto features) { return features.rows; }, data.features);
}

void validate_sizes(const Dataset& data) {
  const Index rows = feature_rows(data);
  require(rows >= 0 && data.cols() >= 0 && data.classes >= 0, "the data has a negative size");
  const auto require_one_each = [rows](Index count, const char* what) {
    require(count == rows, "the data has ", rows, " rows of features but ", count, " ", what);
  };
  if (data.task() == Task::regress) {
    require(data.labels.empty(), "the data has both labels and regression targets");
    require_one_each(data.targets.rows, "rows of targets");
  } else if (data.classes > 0 || !data.labels.empty()) {
    require_one_each(std::ssize(data.labels), "labels");
  }
  if (!data.weights.empty()) {
    require_one_each(std::ssize(data.weights), "weights");
  }
  for (const Index col : data.indicator_columns) {
    require(col >= 0 && col < data.cols(), "indicator column ", col, " is outside [0, ",
            data.cols(), ")");
  }
}

void validate_row(const Dataset& data, Index row) {
  if (!data.labels.empty()) {
    const std::int32_t label = data.labels[row];
    require(label >= 0 && label < data.classes, "row ", row, " has label ", label, ", outside [0, ",
            data.classes, ")");
  }
  for (Index col = 0; col < data.targets.cols; ++col) {
    require(std::isfinite(data.targets(row, col)), "row ", row, " has a target that is not finite");
  }
  if (!data.weights.empty()) {
    const double weight = data.weights[row];
    require(std::isfinite(weight) && weight >= 0, "row ", row, " has weight ", weight,
            "; a weight must be finite and not negative");
  }
}

void require_row_in_range(Index row, Index rows) {
  require(row >= 0 && row < rows, "selected row ", row, " is outside [0, ", rows, ")");
}

} // namespace

Index Dataset::rows() const {
  return selection ? std::ssize(*selection) : feature_rows(*this);
}

Index Dataset::cols() const {
  return std::visit([](auto view) { return view.cols; }, features);
}

Dataset Dataset::subset(std::span<const Index> rows) const {
  const Index available = this->rows();
  std::vector<Index> chosen;
  chosen.reserve(rows.size());
  for (const Index row : rows) {
    require_row_in_range(row, available);
    chosen.push_back(source_row(row));
  }
  Dataset result = *this;
  result.selection = std::move(chosen);
  return result;
}

void validate(const Dataset& data) {
  validate_sizes(data);
  const Index rows = data.rows();
  const Index available = feature_rows(data);
  for (Index row = 0; row < rows; ++row) {
    require_row_in_range(data.source_row(row), available);
    validate_row(data, data.source_row(row));
  }
}

} // namespace simdnn
