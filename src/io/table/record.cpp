#include "io/table/record.hpp"

#include <algorithm>

#include "io/table/cell.hpp"
#include "simdnn/io/limits.hpp"

namespace simdnn::io {
namespace {

const char* closing_quote(const char* at, const char* end) {
  for (at = std::find(at, end, '"'); at != end && at[1] == '"';) {
    at = std::find(at + 2, end, '"');
  }
  return at;
}

} // namespace

const char* next_line(const char* at) {
  while (!is_line_end(*at)) {
    ++at;
  }
  return at + (at[0] == '\r' && at[1] == '\n' ? 2 : 1);
}

std::string Field::value() const {
  std::string value;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool doubled_quote = quoted && text[i] == '"';
    const bool windows_break = text.substr(i).starts_with("\r\n");
    i += (doubled_quote || windows_break) && i + 1 < text.size() ? 1 : 0;
    value += text[i];
  }
  return value;
}

Index Record::used() const {
  return cells.rend() -
         std::find_if(cells.rbegin(), cells.rend(), [](auto cell) { return !cell.empty(); });
}

Index Record::filled() const {
  return size() - std::ranges::count(cells, std::string_view());
}

Field Scanner::field(const char* at) const {
  at = skip_padding(at);
  Field field;
  const char* stop = at;
  if (*at == '"') {
    field.quoted = true;
    stop = closing_quote(at + 1, text.end());
    if (stop == text.end() || !(ends_field(stop[1]) || ends_field(*skip_padding(stop + 1)))) {
      return {.text = {at, 1}, .next = next_line(at), .last = true, .unclosed = true};
    }
    field.text = trim({at + 1, stop});
    ++stop;
  } else {
    while (!ends_field(*stop)) {
      ++stop;
    }
    field.text = trim({at, stop});
  }
  stop = skip_padding(stop);
  field.last = is_line_end(*stop);
  field.next = field.last ? next_line(stop) : stop + (delimiter == aligned ? 0 : 1);
  return field;
}

Record Scanner::record(const char* at) const {
  Record record;
  record.begin = at;
  for (Field next{.text = {}, .next = at}; !next.last;) {
    if (record.size() == limits::columns) {
      fail(text.where(at),
           "it has more than the limit of " + std::to_string(limits::columns) + " columns");
    }
    next = field(next.next);
    record.cells.push_back(next.text);
    record.end = next.next;
    record.unclosed = next.unclosed;
  }
  return record;
}

const char* Scanner::skip_blank(const char* at) const {
  for (const char* next = at; next < text.end();) {
    if (is_digit(*next)) {
      return at;
    }
    const Field found = field(next);
    if (!found.text.empty()) {
      return at;
    }
    next = found.next;
    at = found.last ? next : at;
  }
  return at;
}

} // namespace simdnn::io
