#pragma once

#include <array>
#include <charconv>
#include <concepts>
#include <stdexcept>
#include <string>

namespace simdnn {

template <class Part>
std::string text_of(const Part& part) {
  if constexpr (std::floating_point<Part>) {
    std::array<char, 16> text{};
    return {text.data(),
            std::to_chars(text.begin(), text.end(), part, std::chars_format::general, 6).ptr};
  } else if constexpr (std::integral<Part>) {
    static_assert(!std::same_as<Part, char>, "write a character as a string");
    return std::to_string(part);
  } else {
    return std::string(part);
  }
}

/// Joins text and numbers, the same way in every locale. std::format would do, but it would add its
/// code to every program that only multiplies or predicts.
template <class... Parts>
std::string message(const Parts&... parts) {
  return (text_of(parts) + ...);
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
