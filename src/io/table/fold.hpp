#pragma once

#include <string>
#include <string_view>

/// Keys under which different spellings of one word are equal. None depends on the locale.
namespace simdnn::io {

/// Lower case for ASCII and Western European letters, with accents as separate characters and
/// full-width letters as ASCII.
std::string fold_case(std::string_view text);

/// The same without word separators, for column names: "Sepal Length" is "sepal_length".
std::string name_key(std::string_view name);

} // namespace simdnn::io
