#include "io/table/dialect.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "io/table/cell.hpp"

namespace simdnn::io {
namespace {

constexpr std::ptrdiff_t sample_bytes = std::ptrdiff_t{128} << 10;
constexpr std::size_t fewest_records = 8;
constexpr std::size_t most_records = 2000;

/// High for a delimiter that gives rows of one width, and then for one that leaves numbers whole.
double plausibility(const Sample& sample) {
  double fitting = 0;
  double cells = 0;
  double numbers = 0;
  for (const Record& record : sample.tail()) {
    fitting += sample.fits(record) ? 1 : 0;
    for (const std::string_view cell : record.cells) {
      cells += cell.empty() ? 0 : 1;
      if (parse_number(cell, '.') || parse_number(cell, ',')) {
        ++numbers;
      } else if (sample.delimiter == aligned && cell.find_first_of(",;") != std::string::npos) {
        --numbers; // "12 kg,yes" is no number and a word.
      }
    }
  }
  // A header holds the true delimiter too, but no decimal commas.
  const double in_first_line = sample.records.front().size() > 1 ? 0.1 : 0;
  return 2 * fitting / static_cast<double>(sample.tail().size()) + numbers / cells + in_first_line;
}

} // namespace

bool Sample::fits(const Record& record) const {
  const bool doubled_tabs = delimiter == '\t' && record.filled() == width;
  return !record.unclosed && ((record.size() >= used && record.used() <= width) || doubled_tabs);
}

Sample take_sample(const Scanner& scanner, const char* start) {
  Sample sample{.delimiter = scanner.delimiter, .records = {}};
  std::vector<Record>& records = sample.records;
  for (const char* at = start; records.size() < fewest_records ||
                               (records.size() < most_records && at - start < sample_bytes);) {
    const char* const next = scanner.skip_blank(at);
    if (next == scanner.text.end()) {
      break;
    }
    records.push_back(scanner.record(next));
    records.back().follows_blank = next != at;
    at = records.back().end;
  }

  // In a short file the header breaks ties; in a long one, titles cannot outvote the rows.
  std::map<Index, Index> votes;
  for (const Record& record : records.size() < fewest_records ? records : sample.tail()) {
    if (!record.unclosed) {
      ++votes[record.size()];
    }
  }
  std::pair<Index, Index> best(0, 1);
  for (const auto& [width, count] : votes) {
    best = std::max(best, {count, width});
  }
  sample.width = best.second;
  for (const Record& record : records) {
    sample.used = std::max(sample.used, record.size() == sample.width ? record.used() : 1);
  }
  return sample;
}

Sample guess_delimiter(const Text& text, const char* start) {
  // Handicaps: commas and above all spaces also occur within values.
  constexpr std::array<std::pair<char, double>, 5> candidates = {
      {{'\t', 0}, {';', 0.01}, {',', 0.02}, {'|', 0.03}, {aligned, 0.4}}};
  Sample best;
  double best_score = -1;
  for (const auto& [delimiter, handicap] : candidates) {
    Sample sample = take_sample({text, delimiter}, start);
    if (sample.width < 2) {
      continue;
    }
    if (const double score = plausibility(sample) - handicap; score > best_score) {
      best_score = score;
      best = std::move(sample);
    }
  }
  return best.records.empty() ? take_sample({text, ','}, start) : best;
}

char guess_decimal(const Text& text, const Sample& sample) {
  Index points = 0;
  Index commas = 0;
  std::string_view doubtful;
  for (const Record& record : sample.records) {
    if (!sample.fits(record)) {
      continue;
    }
    for (const std::string_view cell : record.cells) {
      if (cell.find_first_of(".,") == std::string_view::npos) {
        continue;
      }
      const bool with_point = parse_number(cell, '.').has_value();
      const bool with_comma = parse_number(cell, ',').has_value();
      points += with_point && !with_comma ? 1 : 0;
      commas += with_comma && !with_point ? 1 : 0;
      // Semicolons come from countries where 1.234 is a thousand; commas, where 1,234 is.
      const bool has_comma = cell.contains(',');
      const bool open = sample.delimiter == ';' || (has_comma && sample.delimiter != ',');
      if (with_point && with_comma && open && doubtful.empty()) {
        doubtful = cell;
      }
    }
  }
  if (points == 0 && commas == 0 && !doubtful.empty()) {
    fail(text.where(doubtful.data()),
         quote(doubtful) + " may have a decimal mark or a thousands separator; name the decimal "
                           "mark with --decimal . or --decimal ,");
  }
  return commas > points ? ',' : '.';
}

} // namespace simdnn::io
