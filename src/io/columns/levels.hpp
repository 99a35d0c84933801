#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "io/table/contents.hpp"

namespace simdnn::io {

/// A column as categories, of which 2 and 2.0 are one and so, unless text is exact, are "yes" and
/// "Yes". May stop early once there are more than `most`.
Levels read_levels(const Table::Contents& table, Index col, bool exact_text,
                   Index most = std::numeric_limits<Index>::max());

/// Tells of `Levels::merged`, if there is anything to tell.
std::optional<Note> merge_note(const Levels& levels, const std::string& column);

/// Sorts as numbers if all are numbers, and otherwise as text.
void sort_names(std::vector<std::string>& names);

/// Finds levels among the categories or classes of a model.
class LevelIndex {
public:
  LevelIndex(std::span<const std::string> names, bool exact_text);
  std::optional<std::int32_t> find(const std::string& name) const;

private:
  bool exact_text_;
  std::unordered_map<std::string, std::int32_t> positions_;
};

} // namespace simdnn::io
