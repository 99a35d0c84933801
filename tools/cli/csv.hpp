#pragma once

#include <string>
#include <string_view>

namespace simdnn::cli {

/// A CSV field that a spreadsheet shows as text: quoted where needed, and with an apostrophe in
/// front of what it would run as a formula. Numbers stay numbers.
std::string csv_field(std::string_view text);

} // namespace simdnn::cli
