#pragma once

#include "simdnn/matrix.hpp"

/// Input past one of these is refused with an `Error`, before the memory for it is taken.
namespace simdnn::io::limits {

/// Columns of a table, features after encoding, and pixels of an image.
inline constexpr Index columns = 1'000'000;
/// Categories of one text column.
inline constexpr Index categories = 1'000;
inline constexpr Index classes = 10'000;
/// Weights and biases in a model file.
inline constexpr Index parameters = 1'000'000'000;
/// The JSON header of a model file.
inline constexpr Index header_bytes = 100'000'000;
/// One line of a table.
inline constexpr Index line_bytes = Index{64} << 20;
/// A file after decompression, and a matrix of encoded features.
inline constexpr Index unpacked_bytes = Index{16} << 30;

} // namespace simdnn::io::limits
