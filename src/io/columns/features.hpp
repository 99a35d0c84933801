#pragma once

#include <span>

#include "io/table/contents.hpp"
#include "simdnn/io/encoding.hpp"

namespace simdnn::io {

/// Sets the features and indicator columns. `cols` says where each input is in the table.
void encode_features(Samples& samples, const Table::Contents& table, const Encoding& encoding,
                     std::span<const Index> cols, const Context& context);

} // namespace simdnn::io
