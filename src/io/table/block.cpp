#include "io/table/block.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "io/table/record.hpp"

namespace simdnn::io {
namespace {

class BlockParser {
public:
  BlockParser(const Text& text, const Layout& layout)
      : scanner_{text, layout.delimiter}, layout_(layout), width_(layout.width()) {
    block_.wide.resize(width_);
    // The short cuts know nothing of runs of spaces, or of numbers that mean "missing".
    const bool has_numeric_marker =
        std::ranges::any_of(layout.missing, [&](const std::string& marker) {
          return parse_number(marker, '.') || parse_number(marker, ',');
        });
    takes_short_cuts_ =
        layout.delimiter != aligned && layout.delimiter != layout.decimal && !has_numeric_marker;
  }

  Block parse(std::string_view piece) && {
    const char* const end = piece.data() + piece.size();
    expected_rows_ =
        std::min<Index>(std::ranges::count(piece, '\n') + 1, std::ssize(piece) / width_ + 1);
    block_.bytes.reserve(expected_rows_ * width_);
    for (const char* at = piece.data(); (at = scanner_.skip_blank(at)) < end;) {
      at = parse_row(at);
    }
    for (Index col = 0; col < width_; ++col) {
      if (!block_.wide[col].empty()) {
        catch_up(col);
      }
    }
    return std::move(block_);
  }

private:
  const char* parse_row(const char* const start) {
    block_.bytes.resize((block_.rows() + 1) * width_);
    row_ = &block_.bytes[block_.rows() * width_];
    Index col = 0;
    bool overflows = false;
    Field field{.text = {}, .next = start};
    for (; !field.last; ++col) {
      const char* const at = takes_short_cuts_ ? take_numbers(field.next, col) : field.next;
      field = scanner_.field(at);
      if (field.unclosed) {
        fail(scanner_.text.where(at) + ", column " + std::to_string(col + 1),
             "the quote that opens this value is not closed at its end");
      }
      if (col < width_) {
        store(col, field.text, at);
      } else {
        overflows = overflows || !field.text.empty();
      }
    }
    if (overflows || col < layout_.required) {
      return mend_row(start, col);
    }
    for (; col < width_; ++col) {
      store(col, {}, field.next - 1);
    }
    block_.row_starts.push_back(start);
    return field.next;
  }

  /// Takes the plain numbers that follow, short of the row's last field. Most time is spent here.
  const char* take_numbers(const char* at, Index& first_col) {
    const char delimiter = layout_.delimiter;
    const std::array<char, 8> four_zeros = {'0', delimiter, '0', delimiter,
                                            '0', delimiter, '0', delimiter};
    const char* const end = scanner_.text.end();
    std::uint8_t* const row = row_;
    const Index last = width_ - 1;
    Index col = first_col;
    for (; col < last; ++col) {
      while (col + 4 < last && end - at > 8 && std::memcmp(at, four_zeros.data(), 8) == 0) {
        at += 8; // The row starts out as zeros.
        col += 4;
      }
      const char* next = at;
      unsigned whole = 0;
      for (; is_digit(*next) && whole < 256; ++next) {
        whole = whole * 10 + static_cast<unsigned>(*next - '0');
      }
      if (*next == delimiter && next != at && whole < 256) {
        row[col] = static_cast<std::uint8_t>(whole);
      } else {
        next = at;
        const std::optional<double> number = scan_short_number(next, layout_.decimal);
        if (!number || *next != delimiter) {
          break;
        }
        store(col, *number);
      }
      at = next + 1;
    }
    first_col = col;
    return at;
  }

  /// For a row of the wrong length: skips a comment, merges doubled tabs, or fails.
  const char* mend_row(const char* start, Index fields) {
    const Index stored = std::min(fields, width_);
    std::fill_n(row_, stored, 0);
    for (std::vector<Slot>& column : std::span(block_.wide).first(stored)) {
      if (std::ssize(column) > block_.rows()) {
        column.pop_back();
      }
    }
    const Record record = scanner_.record(start);
    const std::string_view line(record.begin, record.end);
    if (line.starts_with("# ") || line.starts_with("```") || record.cells[0] == "%") {
      return record.end;
    }
    if (layout_.delimiter != '\t' || record.filled() != width_) {
      fail(scanner_.text.where(start),
           "it has " + count_of(fields, "value") + ", but " +
               (layout_.has_header ? "the header has " : "other rows have ") +
               std::to_string(fields < width_ ? layout_.required : width_));
    }
    Index col = 0;
    for (Field field{.text = {}, .next = start}; !field.last;) {
      const char* const at = field.next;
      field = scanner_.field(at);
      if (!field.text.empty()) {
        store(col++, field.text, at);
      }
    }
    block_.row_starts.push_back(start);
    return record.end;
  }

  void store(Index col, std::string_view text, const char* at) {
    const Cell cell = read_cell(text, layout_.decimal, layout_.missing);
    if (cell.kind == CellKind::number) {
      store(col, cell.number);
    } else {
      store_wide(col, Slot(cell.kind, at - scanner_.text.begin()));
    }
  }

  void store(Index col, double number) {
    if (block_.wide[col].empty() && is_byte(number)) {
      row_[col] = static_cast<std::uint8_t>(number);
    } else {
      store_wide(col, Slot(number));
    }
  }

  void store_wide(Index col, Slot slot) {
    std::vector<Slot>& column = block_.wide[col];
    if (column.empty() || std::ssize(column) < block_.rows()) {
      catch_up(col);
    }
    column.push_back(slot);
  }

  /// Adds to a wide column the earlier rows that were stored as bytes.
  void catch_up(Index col) {
    std::vector<Slot>& column = block_.wide[col];
    column.reserve(expected_rows_);
    while (std::ssize(column) < block_.rows()) {
      column.emplace_back(block_.byte_row(std::ssize(column))[col]);
    }
  }

  Scanner scanner_;
  const Layout& layout_;
  Index width_;
  bool takes_short_cuts_ = false;
  Index expected_rows_ = 0;
  Block block_;
  std::uint8_t* row_ = nullptr;
};

} // namespace

std::vector<std::string_view> split_rows(const Text& text, const Layout& layout) {
  // Small enough to stay in cache, and with enough rows to be worth a list of the columns.
  const Index length = std::max(Index{512} << 10, 64 * layout.width());
  const Scanner scanner{text, layout.delimiter};
  std::vector<std::string_view> pieces;
  for (const char* start = layout.first_row; start < text.end();) {
    const char* end = text.end() - start > length ? next_line(start + length) : text.end();
    // A line break between quotes is no place to cut.
    if (end < text.end() && std::memchr(start, '"', end - start) != nullptr) {
      Field field{.text = {}, .next = start};
      while (field.next < end || !field.last) {
        field = scanner.field(field.next);
      }
      end = field.next;
    }
    pieces.emplace_back(start, end);
    start = end;
  }
  return pieces;
}

Block parse_block(const Text& text, const Layout& layout, std::string_view piece) {
  return BlockParser(text, layout).parse(piece);
}

} // namespace simdnn::io
