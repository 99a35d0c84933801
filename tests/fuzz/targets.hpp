#pragma once

#include <string_view>

/// Each target feeds arbitrary bytes to one reader, and returns whether the reader took them. A
/// refusal must be an `io::Error`: any other exception escapes, as does a broken invariant.
namespace simdnn::fuzz {

bool table(std::string_view bytes);
bool idx(std::string_view bytes);
bool model(std::string_view bytes);

} // namespace simdnn::fuzz
