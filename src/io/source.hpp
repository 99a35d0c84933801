#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include "io/bytes.hpp"

struct gzFile_s;

namespace simdnn::io {

/// What errors call a path: "-" is standard input.
std::string name_of(const std::filesystem::path& path);

/// A file or standard input, unpacked on the way if it is gzipped.
class Source {
public:
  explicit Source(const std::filesystem::path& path);

  const std::string& name() const { return name_; }
  /// A guess at the unpacked size that is seldom too low, and never out of proportion to the file.
  std::size_t ample_size() const;

  /// Fills `buffer`, or as much of it as the file has left, and returns how much that is.
  std::size_t read(std::span<char> buffer);
  /// Reads to the end, and returns how many bytes that took.
  std::size_t skip_rest();
  /// For a source that has not been read from.
  Bytes read_all();

private:
  void check_limits() const;

  std::string name_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  /// Belongs to `file_`.
  int descriptor_ = -1;
  std::size_t stored_size_ = 0;
  std::size_t position_ = 0;
};

} // namespace simdnn::io
