#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <string_view>
#include <vector>

#include "io/table/cell.hpp"
#include "io/table/layout.hpp"

namespace simdnn::io {

/// A cell in eight bytes: a number as itself, and anything else as a NaN that carries its kind and
/// its place in the text.
class Slot {
public:
  explicit Slot(double number) : value_(number) {}
  Slot(CellKind kind, std::size_t offset)
      : value_(std::bit_cast<double>(quiet_nan | offset << 2U | static_cast<unsigned>(kind))) {}

  bool is_number() const { return !std::isnan(value_); }
  CellKind kind() const { return is_number() ? CellKind::number : CellKind(bits() & 3U); }
  double number() const { return value_; }
  std::size_t offset() const { return (bits() & ~quiet_nan) >> 2U; }

private:
  static constexpr std::uint64_t quiet_nan = 0x7FF8'0000'0000'0000;
  std::uint64_t bits() const { return std::bit_cast<std::uint64_t>(value_); }

  double value_;
};

/// Consecutive rows, parsed by one thread. A column stays in bytes for as long as it can, so that a
/// table of pixels takes a byte for each.
struct Block {
  Index first_row = 0;
  std::vector<const char*> row_starts;
  /// Rows × columns. Holds the columns whose `wide` is empty.
  std::vector<std::uint8_t> bytes;
  /// For each column, all its cells or none.
  std::vector<std::vector<Slot>> wide;

  Index rows() const { return std::ssize(row_starts); }
  const std::uint8_t* byte_row(Index row) const { return bytes.data() + row * std::ssize(wide); }
  Slot at(Index row, Index col) const {
    return wide[col].empty() ? Slot(byte_row(row)[col]) : wide[col][row];
  }
};

/// Cuts the rows' text into pieces of whole records. The cuts depend on the text alone.
std::vector<std::string_view> split_rows(const Text& text, const Layout& layout);

Block parse_block(const Text& text, const Layout& layout, std::string_view piece);

} // namespace simdnn::io
