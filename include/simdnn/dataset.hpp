#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "simdnn/matrix.hpp"

namespace simdnn {

enum class Task { classify, regress };

/// Raw features, one row for each sample, in the narrowest type that holds them exactly.
using Features =
    std::variant<MatrixView<const std::uint8_t>, MatrixView<const float>, MatrixView<const double>>;

/// Samples that live in the caller's memory, which must outlast this and whatever is built on it.
struct Dataset {
  Features features = {};
  /// To classify: one label in [0, classes) for each row of `features`.
  std::span<const std::int32_t> labels = {};
  Index classes = 0;
  /// To regress: one row for each row of `features`.
  MatrixView<const double> targets = {};
  /// One weight for each row of `features`, or none.
  std::span<const double> weights = {};
  /// One-hot columns. They are never scaled, so that their zeros can be skipped.
  std::vector<Index> indicator_columns = {};
  /// The rows of `features` that belong to this set, in order. Unset: all.
  std::optional<std::vector<Index>> selection = {};

  Task task() const { return targets.cols > 0 ? Task::regress : Task::classify; }
  Index outputs() const { return task() == Task::regress ? targets.cols : classes; }
  Index rows() const;
  Index cols() const;
  /// Where this set's `row` is in `features`, `labels`, `targets` and `weights`.
  Index source_row(Index row) const { return selection ? selection->data()[row] : row; }
  /// The given rows of this set. Copies no features.
  Dataset subset(std::span<const Index> rows) const;
};

/// Throws `std::invalid_argument`, naming the row, for a bad label, target, weight or selection,
/// and for sizes that disagree. Does not read the features.
void validate(const Dataset& data);

struct SplitOptions {
  double test_fraction = 0.2;
  /// A share of the rows that the test set leaves.
  double validation_fraction = 0.1;
  std::uint64_t seed = 0;
};

struct Split {
  Dataset train;
  Dataset validation;
  Dataset test;
  /// Classes with too few rows to appear in every part. Each keeps a row in `train`.
  std::vector<std::int32_t> rare_classes;
};

/// A random split that keeps each class in proportion, and rows in their order.
Split split(const Dataset& data, const SplitOptions& options = {});

} // namespace simdnn
