#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "simdnn/io/limits.hpp"
#include "simdnn/io/table.hpp"

namespace simdnn::io {

/// One of a column's distinct values.
struct Level {
  /// Its commonest spelling.
  std::string name;
  std::optional<double> number;
  Index count = 0;
  Index first_row = 0;
  bool placeholder = false;
};

/// A column as categories.
struct Levels {
  static constexpr std::int32_t missing = -1;

  /// In order of appearance.
  std::vector<Level> values;
  /// For each row that was read: a position in `values`, or `missing`.
  std::vector<std::int32_t> codes;
  /// A spelling that was taken for another, and that other.
  std::optional<std::pair<std::string, std::string>> merged;
};

/// Reading this far past the limits tells ids, which never repeat, from too many categories.
inline constexpr Index surveyed_values = 2 * limits::classes;

/// A column's distinct numbers and words. Stops early once there are more than `most`.
Levels read_spellings(const Table::Contents& table, Index col, Index most);

} // namespace simdnn::io
