#pragma once

#include <cmath>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "io/table/cell.hpp"
#include "io/table/dialect.hpp"

namespace simdnn::io {

/// How a record compares with the columns below it.
struct Evidence {
  std::vector<double> numbers;
  Index outliers = 0;
  Index numbers_over_words = 0;
  Index words = 0;
  Index words_over_numbers = 0;
  /// Of those, the ones that start as a number does, like "5.1x".
  Index typos = 0;
  /// Words that recur below, as categories do and names do not.
  Index categories = 0;
};

/// What a sample's columns hold, learnt from rows that no title or header reaches.
class SampledColumns {
public:
  SampledColumns(const Sample& sample, char decimal, std::span<const std::string> missing);

  Cell read(std::string_view text) const { return read_cell(text, decimal_, missing_); }
  /// For the sample's record `i`.
  Evidence compare(std::size_t i) const;
  /// Whether some column has nothing but fractions.
  bool any_fractional() const;

private:
  struct Profile {
    Index numbers = 0;
    Index fractions = 0;
    Index words = 0;
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();

    void add(Cell cell);
    bool numeric() const { return numbers > words; }
    bool is_far_from(double value) const {
      const double reach = 2 * (high - low) + std::abs(high);
      return value < low - reach || value > high + reach;
    }
  };

  bool recurs(std::size_t i, Index col) const;

  const Sample& sample_;
  char decimal_;
  std::span<const std::string> missing_;
  std::vector<Profile> profiles_;
  bool has_numbers_ = false;
};

} // namespace simdnn::io
