#pragma once

#include <vector>

#include "io/table/contents.hpp"
#include "simdnn/io/encoding.hpp"

namespace simdnn::io {

/// An encoding that knows the table's columns, and has no label or inputs yet.
Encoding blank_encoding(const Table::Contents& table, const ColumnOptions& options);

/// The column that `options` name, or else the default among those that are not `excluded`.
Index find_label(const Table::Contents& table, const ColumnOptions& options,
                 const std::vector<bool>& excluded);

/// Sets the label, the task and the classes, and says so.
void choose_task(ColumnChoice& choice, const Table::Contents& table, Index label,
                 const ColumnOptions& options);

/// The sorted names of a column's values, or of the first few more than `most`.
std::vector<std::string> class_names(const Table::Contents& table, Index col, bool exact_text,
                                     Index most);

} // namespace simdnn::io
