#pragma once

#include <string>
#include <vector>

#include "io/table/text.hpp"
#include "simdnn/io/table.hpp"

namespace simdnn::io {

/// All that the rows are read by.
struct Layout {
  char delimiter = ',';
  char decimal = '.';
  std::vector<std::string> missing;
  bool has_header = false;
  /// One for each field of a row, and empty where the file gives none.
  std::vector<std::string> names;
  /// How many fields a row must have. Those after them are unnamed and were never seen in use.
  Index required = 0;
  const char* first_row = nullptr;
  std::vector<Note> notes;

  Index width() const { return std::ssize(names); }
};

Layout find_layout(const Text& text, const TableOptions& options);

} // namespace simdnn::io
