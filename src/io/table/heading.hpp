#pragma once

#include <cstddef>
#include <optional>

#include "io/table/dialect.hpp"
#include "simdnn/io/table.hpp"

namespace simdnn::io {

/// What stands above a table's rows, as positions in a sample's records: titles, then perhaps a
/// header, then perhaps units.
struct Heading {
  std::optional<std::size_t> header;
  std::size_t first_row = 0;
};

Heading guess_heading(const Sample& sample, char decimal, const TableOptions& options);

} // namespace simdnn::io
