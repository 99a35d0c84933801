#pragma once

#include <optional>
#include <string>

#include "io/columns/levels.hpp"

/// What a single column holds, judged from its name and its values.
namespace simdnn::io {

/// Throws at the column's first word, if it has one. `advice` ends the message.
void require_numbers(const Table::Contents& table, Index col, const std::string& advice = {});

/// Throws if a column with words in it is really numbers with typos among them.
void refuse_typos(const Table::Contents& table, Index col, const Levels& levels);

/// Whether a column holds words rather than numbers.
bool has_words(const ColumnSummary& summary);

/// Why the column is no feature, if it numbers or names the rows: "row numbers", "ids".
std::optional<std::string> numbers_rows(const Table::Contents& table, Index col);
std::optional<std::string> names_rows(const Table::Contents& table, Index col,
                                      const Levels& levels);

/// Whether the name alone says that the column is an id.
bool has_id_name(const Table::Contents& table, Index col);

/// How options name the column: by its name if a shell takes that as it is, otherwise by number.
std::string handle_of(const Table::Contents& table, Index col);

} // namespace simdnn::io
