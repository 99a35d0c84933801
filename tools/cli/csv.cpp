#include "csv.hpp"

#include "values.hpp"

namespace simdnn::cli {
namespace {

bool looks_like_formula(std::string_view text) {
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  if (start == std::string_view::npos || text.size() == 1) { // A lone + or - is a common class.
    return false;
  }
  return std::string_view("=+-@").contains(text[start]) && !is_number(text);
}

} // namespace

std::string csv_field(std::string_view text) {
  const std::string prefix = looks_like_formula(text) ? "'" : "";
  // Some spreadsheets split at semicolons and tabs as well.
  if (text.find_first_of(",;\t\"\r\n") == std::string_view::npos) {
    return prefix + std::string(text);
  }
  std::string field = "\"" + prefix;
  for (const char byte : text) {
    field.append(byte == '"' ? 2 : 1, byte);
  }
  return field + "\"";
}

} // namespace simdnn::cli
