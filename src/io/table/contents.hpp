#pragma once

#include <string>
#include <vector>

#include "io/table/block.hpp"
#include "io/table/record.hpp"
#include "io/table/spellings.hpp"
#include "simdnn/io/table.hpp"

namespace simdnn::io {

/// How many cells of each kind a column has.
struct ColumnSummary {
  Index numbers = 0;
  Index placeholders = 0;
  Index words = 0;
  /// What all of the numbers are.
  bool whole = true;
  bool bytes = true;
  bool floats = true;

  bool empty() const { return numbers + placeholders + words == 0; }
};

struct Table::Contents {
  Contents(Bytes bytes, const std::string& name, const TableOptions& options,
           const Context& context);

  Text text;
  Layout layout;
  std::vector<Block> blocks;
  Index rows = 0;
  /// One for each field of a row.
  std::vector<ColumnSummary> summaries;
  /// Likewise. The spellings in columns with words, up to `surveyed_values`.
  std::vector<Levels> surveys;
  /// Leaves out the columns at the end that have neither name nor value.
  std::vector<std::string> names;
  std::string fingerprint;

  Index cols() const { return std::ssize(names); }

  /// Calls `visit(row, slot)` down a column until it returns false.
  template <class Visit>
  void scan(Index col, const Visit& visit) const {
    for (const Block& block : blocks) {
      for (Index row = 0; row < block.rows(); ++row) {
        if (!visit(block.first_row + row, block.at(row, col))) {
          return;
        }
      }
    }
  }

  /// The text of a slot that is not a number.
  Field field(Slot slot) const;
  /// Any cell, as the file spells it. Takes time.
  Field field(Index row, Index col) const;

  /// "iris.csv, column 2 (width)"
  std::string where(Index col) const;
  /// "iris.csv, line 7, column 2 (width)"
  std::string where(Index row, Index col) const;
};

} // namespace simdnn::io
