#include "io/table/layout.hpp"

#include <algorithm>
#include <stdexcept>
#include <unordered_set>

#include "io/table/cell.hpp"
#include "io/table/heading.hpp"

namespace simdnn::io {
namespace {

bool can_delimit(char c) {
  return std::string_view(",;\t| :~^!#&*/=@\\\x01\x1f").contains(c);
}

void check(const TableOptions& options) {
  if (options.delimiter && !can_delimit(*options.delimiter)) {
    throw std::invalid_argument("the delimiter cannot be a character of numbers, words or quotes");
  }
  if (options.decimal && *options.decimal != '.' && *options.decimal != ',') {
    throw std::invalid_argument("the decimal mark must be a point or a comma");
  }
  if (options.skip_lines.value_or(0) < 0) {
    throw std::invalid_argument("the number of lines to skip cannot be negative");
  }
}

std::string delimiter_name(char delimiter) {
  switch (delimiter) {
  case ',':
    return "commas";
  case ';':
    return "semicolons";
  case '\t':
    return "tabs";
  case aligned:
    return "spaces";
  default:
    return quote({&delimiter, 1});
  }
}

/// Names above aligned columns may hold single spaces.
std::vector<std::string> split_at_gaps(std::string_view line) {
  std::vector<std::string> names;
  line = trim(line.substr(0, line.find_first_of("\r\n")));
  for (std::size_t start = 0, i = 0; i <= line.size(); ++i) {
    if (i == line.size() || line[i] == '\t' || line.substr(i, 2) == "  ") {
      if (const std::string_view name = trim(line.substr(start, i - start)); !name.empty()) {
        names.emplace_back(name);
      }
      start = i;
    }
  }
  return names;
}

/// R, and pandas when it prints, leave out the name of the column of row names.
bool starts_with_row_names(std::span<const Record> rows) {
  std::unordered_set<std::string_view> seen;
  return rows.size() > 1 && std::ranges::all_of(rows, [&](const Record& row) {
           const std::string_view cell = row.cells[0];
           const bool quoted = *row.begin == '"';
           const bool counts =
               cell == std::to_string(seen.size() + (rows[0].cells[0] == "0" ? 0 : 1));
           return (quoted || counts || !parse_number(cell, '.')) && seen.insert(cell).second;
         });
}

std::vector<std::string> read_names(const Scanner& scanner, const Sample& sample,
                                    const Heading& heading) {
  const Record& header = sample.records[*heading.header];
  std::vector<std::string> names;
  for (Field field{.text = {}, .next = header.begin}; !field.last;) {
    field = scanner.field(field.next);
    if (field.unclosed) {
      fail(scanner.text.where(header.begin), "a quote in the header is not closed");
    }
    names.push_back(field.value());
  }
  if (names[0].starts_with("# ") && std::ssize(names) > 1) { // As NumPy writes it.
    names[0].erase(0, 2);
  }
  if (sample.delimiter == '\t' && header.size() > sample.width && header.filled() == sample.width) {
    std::erase(names, "");
  }
  if (sample.delimiter == aligned && header.size() > sample.width) {
    if (names[0] == "#" && header.size() == sample.width + 1) {
      names.erase(names.begin());
    } else if (auto spaced = split_at_gaps({header.begin, header.end});
               std::ssize(spaced) == sample.width) {
      names = std::move(spaced);
    }
  }
  if (std::ssize(names) + 1 == sample.used &&
      starts_with_row_names(std::span(sample.records).subspan(heading.first_row))) {
    names.insert(names.begin(), "");
  }
  return names;
}

/// Excel reads a first line such as "sep=;".
std::optional<char> take_declared_delimiter(const char*& start, const char* end) {
  const std::string_view text(start, end);
  if (!text.starts_with("sep=") || !can_delimit(text[4]) || !is_line_end(text[5])) {
    return std::nullopt;
  }
  start = next_line(start);
  return text[4];
}

void describe(Layout& layout, const Text& text, const Sample& sample, const Heading& heading) {
  const auto line_of = [&](std::size_t i) { return text.line_of(sample.records[i].begin); };
  layout.notes.push_back({"separated by " + delimiter_name(layout.delimiter), "--delimiter CHAR"});
  if (layout.decimal == ',') {
    layout.notes.push_back({"decimal commas", "--decimal CHAR"});
  }
  if (const std::size_t top = heading.header.value_or(heading.first_row); top > 0) {
    layout.notes.push_back(
        {"skipped " + count_of(line_of(top) - 1, "line") + " above the table", "--skip-lines N"});
  }
  if (!heading.header) {
    layout.notes.push_back({"no header", "--header yes"});
    return;
  }
  layout.notes.push_back(
      {"column names in line " + std::to_string(line_of(*heading.header)), "--header no"});
  if (heading.first_row > *heading.header + 1) {
    layout.notes.push_back(
        {"skipped the units in line " + std::to_string(line_of(*heading.header + 1)),
         "--header yes"});
  }
}

} // namespace

Layout find_layout(const Text& text, const TableOptions& options) {
  check(options);
  const char* start = text.begin();
  for (Index line = 0; line < options.skip_lines.value_or(0) && start < text.end(); ++line) {
    start = next_line(start);
  }
  const std::optional<char> declared = take_declared_delimiter(start, text.end());
  const std::optional<char> delimiter = options.delimiter ? options.delimiter : declared;
  const Sample sample =
      delimiter ? take_sample({text, *delimiter}, start) : guess_delimiter(text, start);
  if (sample.records.empty()) {
    fail(text.name(), "it has no rows");
  }

  Layout layout;
  layout.delimiter = sample.delimiter;
  layout.decimal = options.decimal ? *options.decimal : guess_decimal(text, sample);
  layout.missing = options.missing;
  const Heading heading = guess_heading(sample, layout.decimal, options);
  layout.first_row =
      heading.first_row > 0 ? sample.records[heading.first_row - 1].end : sample.records[0].begin;
  layout.has_header = heading.header.has_value();
  if (layout.has_header) {
    layout.names = read_names({text, layout.delimiter}, sample, heading);
    const auto last_name = std::find_if(layout.names.rbegin(), layout.names.rend(),
                                        [](const std::string& name) { return !name.empty(); });
    layout.required =
        std::max<Index>(layout.names.rend() - last_name, std::min(sample.used, layout.width()));
  } else {
    layout.names.resize(sample.width);
    layout.required = sample.used;
  }
  // A sheet may be saved with thousands of empty columns. A few are enough to hold late values.
  constexpr Index spare_columns = 16;
  layout.names.resize(std::min(layout.width(), layout.required + spare_columns));
  describe(layout, text, sample, heading);
  return layout;
}

} // namespace simdnn::io
