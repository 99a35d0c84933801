#pragma once

#include <doctest/doctest.h>

#include <string>
#include <vector>

#include "simdnn/io/encoding.hpp"
#include "support/compare.hpp"

namespace simdnn::test {

using Names = std::vector<std::string>;
using Rows = std::vector<std::vector<double>>;

/// A table taken all the way to samples, and fitted on all its rows.
struct Loaded {
  io::Encoding encoding;
  io::Samples samples;
  /// All of them, one to a line.
  std::string notes;

  Names inputs() const;
  /// For each row that has a label: its features, and then its class or target.
  Rows rows() const;
};

Loaded load(const std::string& text, const io::ColumnOptions& columns = {},
            const io::TableOptions& options = {});

/// The message with which `load` fails. The file is called "t.csv".
std::string refusal(const std::string& text, const io::ColumnOptions& columns = {},
                    const io::TableOptions& options = {});

/// Another file, read as a model with this encoding would read it.
io::Samples encode_other(const io::Encoding& encoding, const std::string& text,
                         io::Labels labels = io::Labels::ignored);

Rows features_of(const io::Samples& samples);

/// `header`, and then `line(i)` for each i below `count`.
template <class Line>
std::string lines(const std::string& header, int count, const Line& line) {
  std::string text = header.empty() ? "" : header + "\n";
  for (int i = 0; i < count; ++i) {
    text += line(i);
    text += '\n';
  }
  return text;
}

std::string repeated(const std::string& text, Index times);
std::string gzip(const std::string& bytes);

} // namespace simdnn::test
