#include "io/table/cell.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace simdnn::io {
namespace {

using Words = std::span<const std::string_view>;
using namespace std::string_view_literals;

constexpr std::array missing_words = {""sv,    "NA"sv,   "?"sv,    "NaN"sv, "nan"sv,
                                      "NAN"sv, "-nan"sv, "N/A"sv,  "n/a"sv, "#N/A"sv,
                                      "\\N"sv, "<NA>"sv, "NULL"sv, "null"sv};
constexpr std::array placeholder_words = {"-"sv,    "--"sv,   "."sv,    "\u2013"sv, "\u2014"sv,
                                          "None"sv, "none"sv, "Null"sv, "na"sv,     "missing"sv};
constexpr std::array currencies = {"$"sv, "\u20AC"sv, "\u00A3"sv, "\u00A5"sv, "\u20B9"sv};
constexpr std::array minus_signs = {"-"sv, "\u2212"sv};
constexpr std::array blanks = {" "sv, "\t"sv, "\u00A0"sv, "\u202F"sv, "\u200B"sv, "\uFEFF"sv};

bool is_one_of(std::string_view text, Words words) {
  return std::ranges::contains(words, text);
}

bool take_prefix(std::string_view& text, Words words) {
  for (const std::string_view word : words) {
    if (text.starts_with(word)) {
      text.remove_prefix(word.size());
      return true;
    }
  }
  return false;
}

bool take_suffix(std::string_view& text, Words words) {
  for (const std::string_view word : words) {
    if (text.ends_with(word)) {
      text.remove_suffix(word.size());
      return true;
    }
  }
  return false;
}

std::string_view take_digits(std::string_view& text) {
  const auto digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

/// "1,234,567.8" without its separators. Text that is not in groups of three stays as it is.
std::string without_groups(std::string_view text, char decimal) {
  const std::array separators = {
      decimal == '.' ? ","sv : "."sv, " "sv, "'"sv, "\u2019"sv, "\u00A0"sv, "\u202F"sv};
  std::string_view rest = text;
  std::string digits(take_digits(rest));
  if (digits.empty() || digits.size() > 3 || digits[0] == '0') {
    return std::string(text);
  }
  while (take_prefix(rest, separators)) {
    const std::string_view group = take_digits(rest);
    if (group.size() != 3) {
      return std::string(text);
    }
    digits += group;
  }
  return digits.append(rest);
}

} // namespace

std::optional<double> parse_plain_number(std::string_view text, char decimal) {
  if (text.starts_with('+') && !text.starts_with("+-")) {
    text.remove_prefix(1);
  }
  std::string with_point;
  if (decimal != '.') {
    if (text.contains('.')) {
      return std::nullopt;
    }
    with_point = text;
    std::replace(with_point.begin(), with_point.end(), decimal, '.');
    text = with_point;
  }
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) {
    return std::nullopt;
  }
  return value;
}

std::optional<double> parse_number(std::string_view text, char decimal) {
  if (text.empty() || (text[0] >= 'A' && text[0] <= 'z')) {
    return std::nullopt;
  }
  if (const auto plain = parse_plain_number(text, decimal)) {
    return plain;
  }
  if (text.size() > 2 && text.starts_with('\'') && text.ends_with('\'')) {
    return parse_plain_number(text.substr(1, text.size() - 2), decimal);
  }
  const bool bracketed = text.size() > 2 && text.starts_with('(') && text.ends_with(')');
  if (bracketed) {
    text = text.substr(1, text.size() - 2);
  }
  bool negative = bracketed || take_prefix(text, minus_signs);
  const bool money = take_prefix(text, currencies) || take_suffix(text, currencies);
  const bool percent = !money && take_suffix(text, std::array{"%"sv});
  text = trim(text);
  negative = negative || take_prefix(text, minus_signs);
  // Brackets mean a minus sign in accounts alone.
  if (text.empty() || text[0] == '-' || (bracketed && !money)) {
    return std::nullopt;
  }
  const auto value =
      parse_plain_number(without_groups(text, decimal) + (percent ? "e-2" : ""), decimal);
  return value && negative ? -*value : value;
}

Cell read_cell(std::string_view text, char decimal, std::span<const std::string> missing) {
  if (std::ranges::contains(missing, text)) {
    return {CellKind::missing};
  }
  if (const auto number = parse_number(text, decimal)) {
    // -999 also stands for -999.0.
    const bool is_marker = std::ranges::any_of(
        missing, [&](const auto& marker) { return parse_plain_number(marker, '.') == number; });
    return is_marker ? Cell{CellKind::missing} : Cell{CellKind::number, *number + 0.0};
  }
  if (is_one_of(text, missing_words)) {
    return {CellKind::missing};
  }
  return {is_one_of(text, placeholder_words) ? CellKind::placeholder : CellKind::text};
}

std::string_view trim(std::string_view text) {
  const auto is_visible = [](char c) { return c > ' ' && c < 0x7F; };
  if (text.empty() || (is_visible(text.front()) && is_visible(text.back()))) {
    return text;
  }
  while (take_prefix(text, blanks) || take_suffix(text, blanks)) {
  }
  return text;
}

} // namespace simdnn::io
