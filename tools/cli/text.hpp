#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "simdnn/matrix.hpp"

// Numbers and lists as people read them. Nothing here depends on the locale.
namespace simdnn::cli {

std::string fixed(double value, int decimals);
/// Keeps at least this many digits, and uses an exponent only for extreme values.
std::string significant(double value, int digits = 4);
/// The shortest text that reads back as the same value.
std::string exact(double value);
/// 0.967 is "96.7%".
std::string percent(double share, int decimals = 1);
/// "60,000".
std::string grouped(Index value);
/// "1 row", "60,000 rows". `plural` is for nouns that do not just take an s.
std::string counted(Index count, std::string_view noun, std::string_view plural = {});
std::string duration(double seconds);

std::string join(const std::vector<std::string>& items, std::string_view separator);
std::string join(const std::vector<Index>& numbers, std::string_view separator);
/// "a, b, c and 7 more".
std::string brief_list(const std::vector<std::string>& items, std::size_t limit = 6);

/// The number of characters in UTF-8 text.
std::size_t width_of(std::string_view text);
/// At most `width` characters, the last of them "…" if some were cut.
std::string shortened(std::string_view text, std::size_t width);
/// With spaces for control characters, which would command a terminal or break an SVG file.
std::string printable(std::string_view text);
/// One word of a POSIX shell command.
std::string shell_word(std::string_view word);

/// Rows of cells, headings first. Shown on the terminal and in reports.
using TextTable = std::vector<std::vector<std::string>>;

/// Lines with the first column aligned left and the others right.
std::string aligned(const TextTable& table);

} // namespace simdnn::cli
