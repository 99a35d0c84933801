#pragma once

#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "io/table/contents.hpp"
#include "simdnn/io/encoding.hpp"

namespace simdnn::io {

/// Finds names as they are or, failing that, whatever their case and word separators.
class NameIndex {
public:
  explicit NameIndex(std::span<const std::string> names);
  std::optional<Index> find(const std::string& name) const;

private:
  std::unordered_map<std::string, Index> exact_;
  /// Unset where two names share a key.
  std::unordered_map<std::string, std::optional<Index>> loose_;
};

/// The columns that an option lists, by name or by number from 1, as a flag for each column.
std::vector<bool> select_columns(const Table::Contents& table, std::span<const std::string> list,
                                 const std::string& option);
Index select_column(const Table::Contents& table, const std::string& column,
                    const std::string& option);

/// Where an encoding's columns are in a table.
struct Match {
  std::vector<Index> inputs;
  std::optional<Index> label;
  std::optional<Index> weight;
};

Match match_columns(const Table::Contents& table, const Encoding& encoding, Labels labels);

/// Whether every value of the column is one of the classes.
bool holds_classes(const Table::Contents& table, Index col, const Encoding& encoding);

} // namespace simdnn::io
