#pragma once

#include <filesystem>
#include <string_view>

#include "simdnn/io/error.hpp"

namespace simdnn::io {

/// Creates or replaces a file. Whatever happens meanwhile (a full disk, `kill -9`, a power cut),
/// `path` holds either what it held before or all of `contents`.
void write_file(const std::filesystem::path& path, std::string_view contents);

} // namespace simdnn::io
