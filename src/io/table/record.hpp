#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/table/text.hpp"

namespace simdnn::io {

/// The delimiter that stands for any run of spaces and tabs.
inline constexpr char aligned = ' ';

constexpr bool is_line_end(char c) {
  return c == '\n' || c == '\r';
}

struct Field {
  /// Without padding and enclosing quotes.
  std::string_view text;
  /// Where the next field or, after a record's last, the next record starts.
  const char* next = nullptr;
  bool last = false;
  bool quoted = false;
  /// Its opening quote has no closing one at the end of a field. It runs to the end of the line.
  bool unclosed = false;

  /// With doubled quotes made single.
  std::string value() const;
};

/// The fields of one row: a line, or several if a quoted field holds a line break.
struct Record {
  const char* begin = nullptr;
  const char* end = nullptr;
  std::vector<std::string_view> cells;
  bool unclosed = false;
  bool follows_blank = false;

  Index size() const { return std::ssize(cells); }
  /// The size without the empty cells at the end.
  Index used() const;
  /// The cells that are not empty.
  Index filled() const;
};

/// Splits a text at one delimiter.
struct Scanner {
  const Text& text;
  char delimiter;

  Field field(const char* at) const;
  /// Throws past the limit on columns.
  Record record(const char* at) const;
  /// Where the first record at or after `at` that has more than padding and delimiters starts.
  const char* skip_blank(const char* at) const;

private:
  const char* skip_padding(const char* at) const {
    while (*at == ' ' || (*at == '\t' && delimiter != '\t')) {
      ++at;
    }
    return at;
  }
  bool ends_field(char c) const {
    return c == delimiter || is_line_end(c) || (delimiter == aligned && c == '\t');
  }
};

/// Where the line after the one that holds `at` starts.
const char* next_line(const char* at);

} // namespace simdnn::io
