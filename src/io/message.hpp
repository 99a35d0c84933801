#pragma once

#include <span>
#include <string>
#include <string_view>

#include "simdnn/io/error.hpp"
#include "simdnn/matrix.hpp"

namespace simdnn::io {

/// Throws an `Error` that reads "where: cause".
[[noreturn]] void fail(const std::string& where, const std::string& cause);

/// Text from a file, fit for a terminal: cut short, and with control characters made visible.
std::string printable(std::string_view text);
/// The same, in quotes.
std::string quote(std::string_view text);
/// "a, b, c and 4 more"
std::string list_of(std::span<const std::string> items);
/// "1 row", "2 rows"
std::string count_of(Index count, const std::string& noun);
/// "12 bytes", "3.4 MiB"
std::string size_text(double bytes);
/// The shortest text that reads back as `value`, in any locale.
std::string number_text(double value);

} // namespace simdnn::io
