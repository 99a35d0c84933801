#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "simdnn/context.hpp"
#include "simdnn/io/error.hpp"
#include "simdnn/io/samples.hpp"

namespace simdnn::io {

/// What is left unset is guessed.
struct TableOptions {
  /// `--encoding NAME`: any that iconv knows. Empty: UTF-8.
  std::string encoding = {};
  /// `--delimiter CHAR`: ' ' stands for any run of spaces and tabs.
  std::optional<char> delimiter = {};
  /// `--decimal CHAR`: '.' or ','.
  std::optional<char> decimal = {};
  /// `--header yes|no`
  std::optional<bool> header = {};
  /// `--skip-lines N`: lines above the header or, without one, above the first row.
  std::optional<Index> skip_lines = {};
  /// `--missing TEXT,...`: further spellings of a missing value.
  std::vector<std::string> missing = {};
  /// Column names and text values that the caller expects. They tell a header from a row.
  std::vector<std::string> expected_names = {};
  std::vector<std::string> expected_values = {};
};

/// A delimited text file, parsed. Immutable; copies share their memory.
class Table {
public:
  struct Contents;
  explicit Table(std::shared_ptr<const Contents> contents) : contents_(std::move(contents)) {}

  Index rows() const;
  /// One for each column, all different. A column without a name is called "column 3".
  const std::vector<std::string>& names() const;
  /// The delimiter, the header and whatever else was guessed about the layout.
  const std::vector<Note>& notes() const;
  /// Equal for files with the same text, gzipped or not.
  const std::string& fingerprint() const;

  /// For the library's own use.
  const Contents& contents() const { return *contents_; }

private:
  std::shared_ptr<const Contents> contents_;
};

/// Reads a file, gzipped or not; "-" is standard input.
Table read_table(const std::filesystem::path& path, const TableOptions& options = {},
                 const Context& context = default_context());

/// The same for text in memory. Errors call it `name`.
Table parse_table(std::string_view bytes, const std::string& name, const TableOptions& options = {},
                  const Context& context = default_context());

} // namespace simdnn::io
