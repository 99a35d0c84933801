#pragma once

#include <stdexcept>

namespace simdnn::io {

/// A file that cannot be read, understood or written. The message names the file, the line and
/// column where there is one, the cause, and the command-line option that helps, if any does.
class Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

} // namespace simdnn::io
