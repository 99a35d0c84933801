#include "io/message.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>

namespace simdnn::io {

void fail(const std::string& where, const std::string& cause) {
  throw Error(where + ": " + cause);
}

std::string printable(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string shown;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool continues_character = (byte & 0xC0U) == 0x80U;
    if (shown.size() >= longest && !continues_character) {
      return shown + "...";
    }
    if (byte < 0x20 || byte == 0x7F) {
      shown += std::format("\\x{:02x}", byte);
    } else {
      shown += c;
    }
  }
  return shown;
}

std::string quote(std::string_view text) {
  return '"' + printable(text) + '"';
}

std::string list_of(std::span<const std::string> items) {
  const std::size_t shown = items.size() <= 10 ? items.size() : 8;
  std::string text;
  for (std::size_t i = 0; i < shown; ++i) {
    text += i > 0 ? ", " : "";
    text += printable(items[i]);
  }
  if (shown < items.size()) {
    text += " and " + std::to_string(items.size() - shown) + " more";
  }
  return text;
}

std::string count_of(Index count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

std::string size_text(double bytes) {
  constexpr std::array units = {" bytes", " KiB", " MiB", " GiB", " TiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < units.size(); ++unit) {
    bytes /= 1024;
  }
  return number_text(std::round(bytes * 10) / 10) + units[unit];
}

std::string number_text(double value) {
  // 100000 is "1e+05" at its shortest. Adding 0 turns -0 into 0.
  const bool whole = std::abs(value) < 1e15 && value == std::trunc(value);
  return whole ? std::format("{:.0f}", value + 0.0) : std::format("{}", value);
}

} // namespace simdnn::io
