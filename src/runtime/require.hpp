#pragma once

#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>

namespace simdnn {

/// Joins text and numbers, the same way in every locale.
template <class... Parts>
std::string message(const Parts&... parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  (text << ... << parts);
  return text.str();
}

/// Throws `std::invalid_argument`.
template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(Parts... parts) {
  throw std::invalid_argument(message(parts...));
}

/// The message is only built on failure.
template <class... Parts>
[[gnu::always_inline]] inline void require(bool condition, const Parts&... parts) {
  if (!condition) {
    fail(parts...);
  }
}

} // namespace simdnn
