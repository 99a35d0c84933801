#include "simdnn/io/samples.hpp"

namespace simdnn::io {

Dataset Samples::dataset() const& {
  Dataset data;
  data.features = std::visit([](const auto& matrix) { return Features(matrix.view()); }, features);
  data.labels = labels;
  data.classes = classes;
  if (!targets.empty()) {
    data.targets = {targets.data(), std::ssize(targets), 1};
  }
  data.weights = weights;
  data.indicator_columns = indicator_columns;
  data.selection = labelled_rows;
  return data;
}

Dataset Samples::dataset(const Dataset& part) const& {
  Dataset data = dataset();
  data.selection = part.selection;
  if (!part.selection && part.rows() == 0) {
    data.selection.emplace(); // A default `Dataset` has no rows, not all of them.
  }
  return data;
}

} // namespace simdnn::io
