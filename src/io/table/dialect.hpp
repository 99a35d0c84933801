#pragma once

#include <span>
#include <vector>

#include "io/table/record.hpp"

namespace simdnn::io {

/// The first records of a file, from which its layout is guessed.
struct Sample {
  char delimiter = ',';
  /// None is blank.
  std::vector<Record> records;
  /// The commonest number of fields.
  Index width = 0;
  /// How many of those are ever used: the rest come from delimiters at the ends of lines.
  Index used = 0;

  /// Whether a record is as wide as most, leaving aside empty fields at its end.
  bool fits(const Record& record) const;
  /// The later half, which no title or header reaches.
  std::span<const Record> tail() const { return std::span(records).subspan(records.size() / 2); }
};

Sample take_sample(const Scanner& scanner, const char* start);

/// The sample that the likeliest delimiter gives.
Sample guess_delimiter(const Text& text, const char* start);

/// Throws where "1,234" could be either a fraction or a thousand.
char guess_decimal(const Text& text, const Sample& sample);

} // namespace simdnn::io
