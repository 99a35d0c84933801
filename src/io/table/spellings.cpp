#include "io/table/spellings.hpp"

#include <algorithm>
#include <unordered_map>

#include "io/table/contents.hpp"

namespace simdnn::io {
namespace {

/// Codes such as 007 keep their zeros.
std::string number_name(const Table::Contents& table, Index row, Index col, double number) {
  const std::string_view text = table.field(row, col).text;
  const bool padded = text.starts_with('0') && std::ranges::all_of(text, is_digit);
  return padded ? std::string(text) : number_text(number);
}

} // namespace

Levels read_spellings(const Table::Contents& table, Index col, Index most) {
  Levels levels;
  std::unordered_map<double, std::int32_t> numbers;
  std::unordered_map<std::string_view, std::int32_t> words;

  table.scan(col, [&](Index row, Slot slot) {
    const CellKind kind = slot.kind();
    if (kind == CellKind::missing) {
      levels.codes.push_back(Levels::missing);
      return true;
    }
    const auto next = static_cast<std::int32_t>(levels.values.size());
    std::int32_t code = 0;
    if (slot.is_number()) {
      code = numbers.try_emplace(slot.number(), next).first->second;
      if (code == next) {
        levels.values.push_back(
            {number_name(table, row, col, slot.number()), slot.number(), 0, row});
      }
    } else {
      const Field field = table.field(slot);
      code = words.try_emplace(field.text, next).first->second;
      if (code == next) {
        levels.values.push_back(
            {field.value(), std::nullopt, 0, row, kind == CellKind::placeholder});
      }
    }
    ++levels.values[code].count;
    levels.codes.push_back(code);
    return std::ssize(levels.values) <= most;
  });
  return levels;
}

} // namespace simdnn::io
