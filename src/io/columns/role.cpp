#include "io/columns/role.hpp"

#include <algorithm>
#include <array>

#include "io/table/fold.hpp"

namespace simdnn::io {
namespace {

/// Up to this many distinct values may well be categories.
constexpr Index few = 20;

/// "2024-03-01", "1/3/24 10:00"
bool is_date(std::string_view text) {
  std::string shape;
  for (const char c : text.substr(0, text.find_first_of(" T"))) {
    if (!is_digit(c) || !shape.ends_with('0')) {
      shape += is_digit(c) ? '0' : c;
    }
  }
  const bool has_year = text.size() >= 6 && (shape != "0.0.0" || text.size() >= 8);
  return has_year && (shape == "0-0-0" || shape == "0/0/0" || shape == "0.0.0");
}

/// A column of whole numbers. `low` and `high` hold only if they are distinct.
struct Sequence {
  bool distinct = true;
  bool rising = true;
  double low = 0;
  double high = 0;
};

Sequence read_sequence(const Table::Contents& table, Index col, Index allowed_repeats) {
  Sequence sequence;
  std::vector<double> values;
  table.scan(col, [&](Index, Slot slot) {
    sequence.rising = sequence.rising && (values.empty() || slot.number() > values.back());
    values.push_back(slot.number());
    return true;
  });
  // Most columns repeat themselves early, and need no full sort.
  for (const Index count : {std::min<Index>(table.rows, 4096), table.rows}) {
    if (sequence.distinct && !sequence.rising) {
      std::sort(values.begin(), values.begin() + count);
      Index repeats = 0;
      for (Index i = 1; i < count; ++i) {
        repeats += values[i] == values[i - 1] ? 1 : 0;
      }
      sequence.distinct = repeats <= allowed_repeats;
    }
  }
  sequence.low = values.front();
  sequence.high = values.back();
  return sequence;
}

} // namespace

bool has_words(const ColumnSummary& summary) {
  return summary.words > 0 || (summary.placeholders > 0 && summary.numbers == 0);
}

std::string handle_of(const Table::Contents& table, Index col) {
  const std::string& name = table.names[col];
  const std::string lower = fold_case(name);
  const bool plain =
      name.size() <= 40 && !is_digit(name[0]) &&
      lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_.") == std::string::npos;
  return plain ? name : std::to_string(col + 1);
}

void require_numbers(const Table::Contents& table, Index col, const std::string& advice) {
  if (table.summaries[col].words == 0) {
    return;
  }
  table.scan(col, [&](Index row, Slot slot) {
    if (slot.kind() != CellKind::text) {
      return true;
    }
    const std::string value = table.field(slot).value();
    const char other_mark = table.layout.decimal == '.' ? ',' : '.';
    std::string hint = "Correct it, or declare it missing with --missing TEXT" + advice;
    if (parse_number(value, other_mark)) {
      hint = std::string("Other numbers have another decimal mark; see --decimal");
    } else if (row == 0 && !table.layout.has_header) {
      hint += ". If this line names the columns, give --header yes";
    }
    fail(table.where(row, col), quote(value) + " is not a finite number. " + hint);
  });
}

void refuse_typos(const Table::Contents& table, Index col, const Levels& levels) {
  Index numbers = 0;
  Index words = 0;
  Index distinct_words = 0;
  Index rarest_word = table.rows;
  for (const Level& level : levels.values) {
    (level.number ? numbers : words) += level.count;
    if (!level.number) {
      ++distinct_words;
      rarest_word = std::min(rarest_word, level.count);
    }
  }
  const Index distinct_numbers = std::ssize(levels.values) - distinct_words;
  const bool mostly_words = words > numbers && (distinct_numbers <= few || distinct_words > 3);
  // "0", "1", "2", "3+"
  const bool graded = distinct_numbers <= few && table.summaries[col].whole && rarest_word >= 3;
  // Ticket numbers, some with letters.
  const bool codes = distinct_words > few && 10 * words >= numbers && table.summaries[col].whole;
  if (!mostly_words && !graded && !codes) {
    const std::string handle = handle_of(table, col);
    require_numbers(table, col,
                    "; if the column is not numeric, give --categorical " + handle +
                        " or --ignore " + handle);
  }
}

bool has_id_name(const Table::Contents& table, Index col) {
  const std::string& name = table.layout.names[col];
  const std::string lower = fold_case(name);
  constexpr std::array names = {"id", "index", "idx",  "row",    "rownames", "rownumber",
                                "no", "sno",   "slno", "nr",     "serialno", "serial",
                                "#",  "obs",   "key",  "number", "rowid"};
  const bool has_suffix = name.ends_with("Id") || lower.ends_with("_id") ||
                          lower.ends_with(" id") || lower.ends_with(".id") ||
                          (name.ends_with("ID") && name.size() > 2);
  const bool unnamed = table.layout.has_header && (name.empty() || lower.starts_with("unnamed:"));
  return unnamed || has_suffix || lower.starts_with("id_") || lower.starts_with("id ") ||
         std::ranges::contains(names, name_key(name));
}

std::optional<std::string> numbers_rows(const Table::Contents& table, Index col) {
  const ColumnSummary& summary = table.summaries[col];
  if (name_key(table.names[col]) == "id") {
    return "ids";
  }
  const bool named = has_id_name(table, col);
  const Index allowed_repeats = named ? table.rows / 10 : 0;
  const bool too_long_for_bytes = summary.bytes && table.rows - allowed_repeats > 256;
  if (!summary.whole || summary.numbers < table.rows || too_long_for_bytes) {
    return std::nullopt;
  }
  const Sequence sequence = read_sequence(table, col, allowed_repeats);
  if (!sequence.distinct) {
    return std::nullopt;
  }
  const double spread = (sequence.high - sequence.low + 1) / static_cast<double>(table.rows);
  // Few rows can count up by chance. Many measurements never fill a narrow range without a tie.
  const bool counts = sequence.rising && spread == 1 && table.rows >= (col == 0 ? 10 : few);
  if (counts || (table.rows >= 2 * few && spread <= 2)) {
    return "row numbers";
  }
  if (named || (col == 0 && sequence.rising && table.rows >= few)) {
    return "ids";
  }
  return std::nullopt;
}

std::optional<std::string> names_rows(const Table::Contents& table, Index col,
                                      const Levels& levels) {
  const Index distinct = std::ssize(levels.values);
  const Index present =
      std::ssize(levels.codes) - std::ranges::count(levels.codes, Levels::missing);
  if (name_key(table.names[col]) == "id" || (2 * distinct > present && has_id_name(table, col))) {
    return "ids";
  }
  if (distinct > few &&
      std::ranges::all_of(levels.values, [](const Level& level) { return is_date(level.name); })) {
    return "dates";
  }
  if ((distinct > few && 2 * distinct > present) || (distinct == table.rows && distinct >= 10)) {
    return "text that seldom repeats";
  }
  return std::nullopt;
}

} // namespace simdnn::io
