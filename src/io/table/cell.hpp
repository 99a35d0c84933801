#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace simdnn::io {

enum class CellKind : std::uint8_t {
  number,
  missing,
  /// "-" or "None": missing among numbers, but a value like any other among words.
  placeholder,
  text,
};

struct Cell {
  CellKind kind = CellKind::missing;
  double number = 0;
};

constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

constexpr bool is_byte(double value) {
  return value >= 0 && value <= 255 && value == static_cast<int>(value);
}

inline bool is_float(double value) {
  return std::abs(value) <= std::numeric_limits<float>::max() && static_cast<float>(value) == value;
}

/// Reads the commonest kind of number, such as -12.5, from text that ends in a line feed, and moves
/// `at` past it. It takes no more digits than one division turns into the nearest double.
inline std::optional<double> scan_short_number(const char*& at, char decimal) {
  static constexpr std::array powers = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                        1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
  std::uint64_t mantissa = 0;
  const auto take_digits = [&] {
    const char* const first = at;
    for (; is_digit(*at); ++at) {
      mantissa = mantissa * 10 + static_cast<unsigned>(*at - '0');
    }
    return at - first;
  };
  const bool negative = *at == '-';
  at += negative ? 1 : 0;
  const auto whole = take_digits();
  std::ptrdiff_t fraction = 0;
  if (*at == decimal) {
    ++at;
    fraction = take_digits();
  }
  if (whole + fraction == 0 || whole + fraction >= std::ssize(powers)) {
    return std::nullopt;
  }
  const auto signed_mantissa = static_cast<std::int64_t>(mantissa) * (negative ? -1 : 1);
  return static_cast<double>(signed_mantissa) / powers[fraction];
}

/// A finite number as programs write it: a sign, digits, a decimal mark, an exponent.
std::optional<double> parse_plain_number(std::string_view text, char decimal);

/// The same, or as spreadsheets show it: "1,234.5", "$12", "45%".
std::optional<double> parse_number(std::string_view text, char decimal);

/// `missing` adds to the usual spellings of a missing value.
Cell read_cell(std::string_view text, char decimal, std::span<const std::string> missing);

/// Without the blanks at its ends, no-break and zero-width ones too.
std::string_view trim(std::string_view text);

} // namespace simdnn::io
