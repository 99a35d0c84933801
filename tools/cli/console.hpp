#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "simdnn/io/samples.hpp"

// Results go to standard output; progress and notes to standard error.
namespace simdnn::cli {

/// Returns false if the reader has closed the pipe. Throws for any other failure.
bool print_result(std::string_view text);

/// Writes to standard error as it is. A run goes on whether or not that works.
void print_status(std::string_view text);

/// A line each, with the option that changes what it says.
void print_notes(const std::vector<io::Note>& notes);

} // namespace simdnn::cli
