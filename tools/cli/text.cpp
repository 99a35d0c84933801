#include "text.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <format>
#include <ranges>

namespace simdnn::cli {
namespace {

bool starts_character(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U;
}

} // namespace

std::string fixed(double value, int decimals) {
  return std::format("{:.{}f}", value, decimals);
}

std::string significant(double value, int digits) {
  const double size = std::abs(value);
  if (size >= 1e-4 && size < 1e12) {
    const int whole_digits = static_cast<int>(std::floor(std::log10(size))) + 1;
    return fixed(value, std::max(0, digits - whole_digits));
  }
  return std::format("{:.{}g}", value, digits);
}

std::string exact(double value) {
  const double size = std::abs(value);
  if (size < 1e-5 || size >= 1e12) {
    return std::format("{}", value);
  }
  // std::format has no form that is both fixed and shortest.
  std::array<char, 32> text{};
  return {text.data(),
          std::to_chars(text.begin(), text.end(), value, std::chars_format::fixed).ptr};
}

std::string percent(double share, int decimals) {
  return fixed(100 * share, decimals) + "%";
}

std::string grouped(Index value) {
  std::string text = std::to_string(value);
  for (std::size_t end = text.size(); end > 3; end -= 3) {
    text.insert(end - 3, 1, ',');
  }
  return text;
}

std::string counted(Index count, std::string_view noun, std::string_view plural) {
  std::string text = grouped(count) + " ";
  if (count == 1) {
    return text.append(noun);
  }
  return plural.empty() ? text.append(noun) + "s" : text.append(plural);
}

std::string duration(double seconds) {
  if (seconds < 1) {
    return fixed(1000 * seconds, seconds < 0.01 ? 1 : 0) + " ms";
  }
  return seconds < 120 ? fixed(seconds, 1) + " s" : fixed(seconds / 60, 1) + " min";
}

std::string join(const std::vector<std::string>& items, std::string_view separator) {
  return items | std::views::join_with(separator) | std::ranges::to<std::string>();
}

std::string join(const std::vector<Index>& numbers, std::string_view separator) {
  std::vector<std::string> items(numbers.size());
  std::ranges::transform(numbers, items.begin(),
                         [](Index number) { return std::to_string(number); });
  return join(items, separator);
}

std::string brief_list(const std::vector<std::string>& items, std::size_t limit) {
  const std::size_t count = items.size() <= limit + 1 ? items.size() : limit;
  std::vector<std::string> shown;
  for (std::size_t i = 0; i < count; ++i) {
    shown.push_back(shortened(items[i], 32));
  }
  const auto rest = static_cast<Index>(items.size() - count);
  return join(shown, ", ") + (rest > 0 ? " and " + grouped(rest) + " more" : "");
}

std::size_t width_of(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
}

std::string shortened(std::string_view text, std::size_t width) {
  if (width_of(text) <= width) {
    return std::string(text);
  }
  std::size_t end = 0;
  for (std::size_t seen = 0; !starts_character(text[end]) || ++seen < width;) {
    ++end;
  }
  return std::string(text.substr(0, end)) + "…";
}

std::string printable(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(result, [](unsigned char byte) { return std::iscntrl(byte); }, ' ');
  return result;
}

std::string shell_word(std::string_view word) {
  const auto is_plain = [](char byte) {
    return std::isalnum(static_cast<unsigned char>(byte)) != 0 ||
           std::string_view("_-+=.,:/@%").contains(byte);
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) {
    return std::string(word);
  }
  std::string quoted = "'";
  for (const char byte : word) {
    quoted += byte == '\'' ? std::string("'\\''") : std::string(1, byte);
  }
  return quoted + "'";
}

std::string aligned(const TextTable& table) {
  std::vector<std::size_t> widths(table.front().size());
  for (const auto& row : table) {
    for (std::size_t col = 0; col < row.size(); ++col) {
      widths[col] = std::max(widths[col], width_of(row[col]));
    }
  }
  std::string text;
  for (const auto& row : table) {
    for (std::size_t col = 0; col < row.size(); ++col) {
      const std::size_t padding = widths[col] - width_of(row[col]);
      text.append(col == 0 ? 0 : padding + 2, ' ').append(printable(row[col]));
      text.append(col == 0 ? padding : 0, ' ');
    }
    text += '\n';
  }
  return text;
}

} // namespace simdnn::cli
