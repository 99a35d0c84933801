#include "io/columns/label.hpp"

#include <algorithm>
#include <array>

#include "io/columns/match.hpp"
#include "io/columns/role.hpp"
#include "io/table/fold.hpp"
#include "simdnn/io/limits.hpp"

namespace simdnn::io {
namespace {

/// Whole numbers with up to the first many values are classes; with more than the second, amounts.
constexpr Index surely_classes = 20;
constexpr Index surely_amounts = 100;

/// Among numbers, a placeholder is no class. The codes are not kept.
Levels read_classes(const Table::Contents& table, Index col, bool exact_text, Index most) {
  constexpr Index placeholders = 16; // More than there are spellings of them.
  Levels levels = read_levels(table, col, exact_text, most + placeholders);
  levels.codes.clear();
  if (!has_words(table.summaries[col])) {
    std::erase_if(levels.values, [](const Level& level) { return level.placeholder; });
  }
  return levels;
}

Task guess_task(const Table::Contents& table, Index label) {
  if (!table.summaries[label].whole) {
    return Task::regress;
  }
  const Index distinct = std::ssize(read_classes(table, label, true, surely_amounts).values);
  if (distinct > surely_classes && distinct <= surely_amounts) {
    fail(table.where(label), "the label has " + std::to_string(distinct) +
                                 " different whole numbers, which could be classes or amounts; "
                                 "give --task classify or --task regress");
  }
  return distinct <= surely_classes ? Task::classify : Task::regress;
}

std::vector<std::string> sorted_names(const Levels& levels) {
  std::vector<std::string> names;
  names.reserve(levels.values.size());
  for (const Level& level : levels.values) {
    names.push_back(level.name);
  }
  sort_names(names);
  return names;
}

void check_classes(const Table::Contents& table, Index label, Index classes) {
  const std::string advice = "; if the label is another column, name it with --label";
  if (classes < 2) {
    fail(table.where(label), "the label has only one class, so there is nothing to learn" + advice);
  }
  if (classes > limits::classes) {
    fail(table.where(label), "the label has more than the limit of " +
                                 std::to_string(limits::classes) + " classes" + advice);
  }
  if (classes == table.rows && classes > surely_classes) {
    fail(table.where(label), "every row has a class of its own" + advice);
  }
}

} // namespace

Encoding blank_encoding(const Table::Contents& table, const ColumnOptions& options) {
  return {.columns = table.names,
          .has_header = table.layout.has_header,
          .missing = table.layout.missing,
          .exact_text = options.exact_text};
}

Index find_label(const Table::Contents& table, const ColumnOptions& options,
                 const std::vector<bool>& excluded) {
  if (options.label) {
    return select_column(table, *options.label, "--label");
  }
  std::vector<Index> candidates;
  for (Index col = 0; col < table.cols(); ++col) {
    // A spreadsheet's margin and the row names of R and pandas are not columns to their users.
    const bool unnamed = table.layout.names[col].empty();
    const bool row_names = unnamed && table.layout.has_header && col == 0;
    if (!excluded[col] && !row_names && !(unnamed && table.summaries[col].empty())) {
      candidates.push_back(col);
    }
  }
  if (candidates.empty()) {
    fail(table.text.name(), "no column is left to be the label");
  }
  constexpr std::array label_names = {"label", "class", "target", "y"};
  const std::string first = fold_case(table.names[candidates.front()]);
  const bool named = std::ranges::contains(label_names, first);
  return named ? candidates.front() : candidates.back();
}

std::vector<std::string> class_names(const Table::Contents& table, Index col, bool exact_text,
                                     Index most) {
  return sorted_names(read_classes(table, col, exact_text, most));
}

void choose_task(ColumnChoice& choice, const Table::Contents& table, Index label,
                 const ColumnOptions& options) {
  const ColumnSummary& summary = table.summaries[label];
  if (summary.empty()) {
    fail(table.where(label), "no row has a label; if the label is another column, name it with "
                             "--label");
  }
  const bool declared = select_columns(table, options.categorical, "--categorical")[label];
  Encoding& encoding = choice.encoding;
  encoding.label = table.names[label];
  if (options.task) {
    encoding.task = *options.task;
  } else {
    encoding.task = declared || has_words(summary) ? Task::classify : guess_task(table, label);
  }
  choice.notes.push_back({"label: " + printable(encoding.label), "--label COL"});
  if (encoding.task == Task::regress) {
    require_numbers(table, label);
    choice.notes.push_back({"task: regress", "--task classify"});
    return;
  }

  const Levels levels = read_classes(table, label, options.exact_text, limits::classes);
  if (!declared) {
    refuse_typos(table, label, levels);
  }
  check_classes(table, label, std::ssize(levels.values));
  encoding.classes = sorted_names(levels);
  choice.notes.push_back({"task: classify into " + std::to_string(encoding.classes.size()) +
                              " classes: " + list_of(encoding.classes),
                          has_words(summary) ? "" : "--task regress"});
  if (const auto note = merge_note(levels, encoding.label)) {
    choice.notes.push_back(*note);
  }
}

} // namespace simdnn::io
