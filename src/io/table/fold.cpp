#include "io/table/fold.hpp"

namespace simdnn::io {
namespace {

/// U+00E0 to U+00FF as a letter and the second byte of a combining accent. Capitals are 32 lower.
constexpr std::string_view letters = "aaaaaa ceeeeiiii nooooo  uuuuy y";
constexpr std::string_view accents = "\x80\x81\x82\x83\x88\x8a \xa7\x80\x81\x82\x88\x80\x81\x82\x88"
                                     " \x83\x80\x81\x82\x83\x88  \x80\x81\x82\x88\x81 \x88";

char ascii_lower(unsigned code) {
  return static_cast<char>(code >= 'A' && code <= 'Z' ? code - 'A' + 'a' : code);
}

} // namespace

std::string fold_case(std::string_view text) {
  const auto byte = [&](std::size_t i) -> unsigned {
    return i < text.size() ? static_cast<unsigned char>(text[i]) : 0;
  };
  std::string folded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const unsigned latin = byte(i + 1) % 32;
    const unsigned wide = 0xF000U | (byte(i + 1) & 0x3FU) << 6U | (byte(i + 2) & 0x3FU);
    const bool sharp_s = byte(i + 1) == 0x9F;
    if (byte(i) == 0xC3 && letters[latin] != ' ' && !sharp_s) {
      folded += {letters[latin], '\xCC', accents[latin]};
      i += 1;
    } else if (byte(i) == 0xEF && wide >= 0xFF01 && wide <= 0xFF5E) {
      folded += ascii_lower(wide - 0xFF01 + '!');
      i += 2;
    } else {
      folded += ascii_lower(byte(i));
    }
  }
  return folded;
}

std::string name_key(std::string_view name) {
  std::string key = fold_case(name);
  std::erase_if(key, [](char c) { return c == ' ' || c == '_' || c == '.' || c == '-'; });
  return key;
}

} // namespace simdnn::io
