#include "io/table/evidence.hpp"

#include <algorithm>
#include <functional>

namespace simdnn::io {

SampledColumns::SampledColumns(const Sample& sample, char decimal,
                               std::span<const std::string> missing)
    : sample_(sample), decimal_(decimal), missing_(missing), profiles_(sample.width) {
  for (const Record& record : sample.tail()) {
    for (Index col = 0; record.size() == sample.width && col < sample.width; ++col) {
      profiles_[col].add(read(record.cells[col]));
    }
  }
  has_numbers_ = std::ranges::any_of(profiles_, std::mem_fn(&Profile::numeric));
}

void SampledColumns::Profile::add(Cell cell) {
  words += cell.kind == CellKind::text ? 1 : 0;
  if (cell.kind == CellKind::number) {
    ++numbers;
    fractions += cell.number != std::trunc(cell.number) ? 1 : 0;
    low = std::min(low, cell.number);
    high = std::max(high, cell.number);
  }
}

bool SampledColumns::any_fractional() const {
  return std::ranges::any_of(
      profiles_, [](const auto& p) { return p.numbers > 4 && p.fractions == p.numbers; });
}

bool SampledColumns::recurs(std::size_t i, Index col) const {
  const Record& record = sample_.records[i];
  const auto below = std::span(sample_.records).subspan(i + 1);
  return std::ranges::any_of(below, [&](const Record& other) {
    // Files joined end to end repeat their header.
    return col < other.size() && other.cells[col] == record.cells[col] && sample_.fits(other) &&
           !(has_numbers_ && other.cells == record.cells);
  });
}

Evidence SampledColumns::compare(std::size_t i) const {
  Evidence found;
  const Record& record = sample_.records[i];
  for (Index col = 0; col < std::min(record.size(), sample_.width); ++col) {
    const Profile& profile = profiles_[col];
    const std::string_view text = record.cells[col];
    const Cell cell = read(text);
    if (cell.kind == CellKind::number) {
      found.numbers.push_back(cell.number);
      found.numbers_over_words += profile.words > 0 && profile.numbers == 0 ? 1 : 0;
      found.outliers += !profile.numeric() || profile.is_far_from(cell.number) ? 1 : 0;
    } else if (cell.kind == CellKind::text) {
      ++found.words;
      if (profile.numeric()) {
        ++found.words_over_numbers;
        found.typos += is_digit(text[0]) ? 1 : 0;
      } else {
        found.categories += recurs(i, col) ? 1 : 0;
      }
    }
  }
  return found;
}

} // namespace simdnn::io
