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
/// A file after decompression, and a matrix of encoded features.
inline constexpr Index unpacked_bytes = Index{16} << 30;
/// How far gzip data may expand, once it has passed `unchecked_bytes`.
inline constexpr Index expansion = 500;
inline constexpr Index unchecked_bytes = Index{256} << 20;

} // namespace simdnn::io::limits
