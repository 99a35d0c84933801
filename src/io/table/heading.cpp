#include "io/table/heading.hpp"

#include <algorithm>
#include <functional>
#include <unordered_set>

#include "io/table/cell.hpp"
#include "io/table/evidence.hpp"
#include "io/table/fold.hpp"

namespace simdnn::io {
namespace {

/// How far down a header is looked for.
constexpr std::size_t search_depth = 100;

class Judge {
public:
  Judge(const Sample& sample, char decimal, const TableOptions& options)
      : sample_(sample), records_(sample.records), options_(options),
        columns_(sample, decimal, options.missing) {}

  /// A header that leaves no doubt, whatever stands above it.
  std::optional<std::size_t> clear_header() const {
    if (const auto expected = expected_header()) {
      return expected;
    }
    std::optional<std::size_t> best;
    Index rows_above = 0;
    for (std::size_t i = 0; i < depth(); ++i) {
      const Record& record = records_[i];
      if (!labels_numbers(i) || 2 * record.filled() <= sample_.used) {
        if (best) {
          break;
        }
        rows_above += sample_.fits(record) && 2 * record.filled() > sample_.used &&
                      !columns_.compare(i).numbers.empty();
        continue;
      }
      // A few lines such as "Rows,150" may stand above, if a blank line sets them off.
      if (!best && rows_above > (record.follows_blank ? 5 : 0)) {
        break;
      }
      // Group names and units repeat themselves; column names do not.
      const Index bonus = record.follows_blank ? 1 : 0;
      if (!best || distinct_cells(record) + bonus > distinct_cells(records_[*best])) {
        best = i;
      }
    }
    return best;
  }

  /// Words where the rows have numbers: names or units.
  bool labels_numbers(std::size_t i) const {
    if (!sample_.fits(records_[i])) {
      return false;
    }
    const Evidence found = columns_.compare(i);
    return found.numbers.empty() && found.words_over_numbers > found.typos && found.categories == 0;
  }

  /// Units, or a line of dashes.
  bool annotates_header(std::size_t i) const {
    const Record& record = records_[i];
    const bool dashes = std::ranges::all_of(record.cells, [](auto cell) {
      return cell.find_first_not_of("-=:") == std::string_view::npos;
    });
    return dashes || labels_numbers(i);
  }

  /// For any record but the last.
  bool is_title(std::size_t i) const {
    const Record& record = records_[i];
    const Evidence found = columns_.compare(i);
    if (is_size_line(record, found)) {
      return true;
    }
    if (record.unclosed || found.categories > 0 ||
        columns_.read(record.cells[0]).kind != CellKind::text) {
      return false;
    }
    if (sample_.fits(record)) {
      return record.filled() == 1 && sample_.used > 2;
    }
    // Skipping a damaged row or header would hide the damage.
    const bool set_off = records_[i + 1].follows_blank;
    const bool is_comment = std::string_view("#%@").contains(record.cells[0][0]);
    if (sample_.delimiter == aligned) {
      if (record.cells[0] == "#" && record.size() == sample_.width + 1 &&
          sample_.fits(records_[i + 1])) {
        return false; // A header as NumPy writes it.
      }
      return is_comment || set_off ||
             (std::ssize(found.numbers) < found.words &&
              (!found.numbers.empty() || record.size() + 1 < sample_.width));
    }
    return is_comment || set_off ||
           (2 * record.size() <= sample_.width && found.numbers.empty() && found.typos == 0);
  }

  /// For the first record below the titles, where no header is clear.
  bool is_header(std::size_t i) const {
    const Evidence found = columns_.compare(i);
    if (records_[i].unclosed || holds_expected_value(records_[i])) {
      return false;
    }
    if (found.numbers.empty()) {
      if (found.words_over_numbers > found.typos) {
        return found.words_over_numbers > found.categories;
      }
      return found.typos != 1 && 2 * found.categories < found.words &&
             2 * distinct_cells(records_[i]) > records_[i].filled();
    }
    if (found.categories > 0) {
      return false;
    }
    if (counts_columns(found) || is_series(found)) {
      return true;
    }
    // Years or wavelengths as names, beside a word.
    const bool ordered =
        std::is_sorted(found.numbers.begin(), found.numbers.end(), std::less_equal());
    const bool alien = 2 * found.outliers > std::ssize(found.numbers) && ordered;
    return found.words_over_numbers - found.typos > 1 ||
           (found.words > found.typos && alien && found.numbers.size() > 1);
  }

private:
  std::size_t depth() const { return std::min(records_.size(), search_depth); }

  static Index distinct_cells(const Record& record) {
    std::unordered_set<std::string_view> cells(record.cells.begin(), record.cells.end());
    cells.erase("");
    return std::ssize(cells);
  }

  /// "150,4,setosa,versicolor,virginica": the numbers of rows and features, and the classes.
  bool is_size_line(const Record& record, const Evidence& found) const {
    if (found.numbers.size() != 2 || record.size() < 2 || found.categories > 0) {
      return false;
    }
    const auto is_whole = [](std::string_view text) {
      return !text.empty() && std::ranges::all_of(text, is_digit);
    };
    const double spare_columns = static_cast<double>(sample_.width) - found.numbers[1];
    return is_whole(record.cells[0]) && is_whole(record.cells[1]) &&
           found.numbers[0] + 1 >= static_cast<double>(records_.size()) &&
           (spare_columns == 0 || spare_columns == 1) &&
           (!sample_.fits(record) || found.words_over_numbers > 1);
  }

  /// 0,1,2,3, as pandas names columns that have no names.
  bool counts_columns(const Evidence& found) const {
    for (std::size_t i = 0; i < found.numbers.size(); ++i) {
      if (found.numbers[i] != static_cast<double>(i)) {
        return false;
      }
    }
    const std::size_t count = found.numbers.size();
    return count >= 5 || (count >= 2 && found.words_over_numbers > found.typos) ||
           (count >= 3 &&
            (columns_.any_fractional() || found.words > 0 || found.numbers_over_words > 0));
  }

  /// Evenly spaced numbers that are years, or unlike the values below them.
  static bool is_series(const Evidence& found) {
    const std::vector<double>& numbers = found.numbers;
    if (numbers.size() < 2 || numbers[1] <= numbers[0]) {
      return false;
    }
    const auto uneven = [&](double a, double b) { return b - a != numbers[1] - numbers[0]; };
    const bool years = numbers[0] >= 1900 && numbers[0] <= 2100 && numbers[1] == numbers[0] + 1;
    const bool alien = found.numbers_over_words > 0 || 2 * found.outliers > std::ssize(numbers);
    return std::adjacent_find(numbers.begin(), numbers.end(), uneven) == numbers.end() &&
           ((years && (found.words > 0 || numbers.size() > 2)) || (alien && numbers.size() > 3));
  }

  std::optional<std::size_t> expected_header() const {
    std::unordered_set<std::string> keys;
    for (const std::string& name : options_.expected_names) {
      keys.insert(name_key(name));
    }
    for (std::size_t i = 0; i < depth() && !keys.empty(); ++i) {
      const Record& record = records_[i];
      Index known = 0;
      Index known_words = 0;
      for (const std::string_view cell : record.cells) {
        const bool is_known = !cell.empty() && keys.contains(name_key(cell));
        known += is_known ? 1 : 0;
        known_words += is_known && columns_.read(cell).kind == CellKind::text ? 1 : 0;
      }
      const bool all_names = known == std::ssize(keys) && known == record.filled() && i == 0;
      const bool most_names = 2 * known_words > std::min(sample_.used, std::ssize(keys));
      if (sample_.fits(record) && (all_names || most_names)) {
        return i;
      }
    }
    return std::nullopt;
  }

  bool holds_expected_value(const Record& record) const {
    const std::vector<std::string>& values = options_.expected_values;
    const std::unordered_set<std::string_view> known(values.begin(), values.end());
    return std::ranges::any_of(record.cells, [&](std::string_view cell) {
      return known.contains(cell) && columns_.read(cell).kind == CellKind::text;
    });
  }

  const Sample& sample_;
  const std::vector<Record>& records_;
  const TableOptions& options_;
  SampledColumns columns_;
};

} // namespace

Heading guess_heading(const Sample& sample, char decimal, const TableOptions& options) {
  const Judge judge(sample, decimal, options);
  const std::size_t count = sample.records.size();
  const bool pinned = options.skip_lines.has_value();

  std::optional<std::size_t> header = options.header == false ? std::nullopt : judge.clear_header();
  if (header && (!pinned || header == 0U)) {
    // One row of units may follow. With --header yes, all that follows is data.
    const std::size_t next = *header + 1;
    const bool has_units = !options.header && next + 1 < count && judge.annotates_header(next);
    return {header, next + (has_units ? 1 : 0)};
  }
  std::size_t top = 0;
  while (!pinned && top + 1 < count && judge.is_title(top)) {
    ++top;
  }
  if (options.header ? *options.header : judge.is_header(top)) {
    return {top, top + 1};
  }
  return {std::nullopt, top};
}

} // namespace simdnn::io
