#include "io/columns/match.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "io/columns/levels.hpp"
#include "io/table/fold.hpp"

namespace simdnn::io {
namespace {

Index select(const Table::Contents& table, const NameIndex& index, const std::string& column,
             const std::string& option) {
  if (const auto found = index.find(std::string(trim(column)))) {
    return *found;
  }
  const double number = parse_plain_number(column, '.').value_or(0);
  if (number < 1 || number > static_cast<double>(table.cols()) || number != std::trunc(number)) {
    fail(table.text.name(),
         "it has no column " + quote(column) + " for " + option + ". Give a number from 1 to " +
             std::to_string(table.cols()) +
             (table.layout.has_header ? ", or one of: " + list_of(table.names) : ""));
  }
  return static_cast<Index>(number) - 1;
}

/// The usual case, which needs no index: the columns of the training file.
std::optional<Match> match_in_order(std::span<const std::string> names, const Encoding& encoding) {
  Match match;
  for (Index col = 0; col < std::ssize(names); ++col) {
    const std::size_t next = match.inputs.size();
    if (next < encoding.inputs.size() && names[col] == encoding.inputs[next].name) {
      match.inputs.push_back(col);
    } else if (names[col] == encoding.label) {
      match.label = col;
    } else if (names[col] == encoding.weight) {
      match.weight = col;
    }
  }
  return match.inputs.size() == encoding.inputs.size() ? std::optional(match) : std::nullopt;
}

Match match_names(const Table::Contents& table, std::span<const std::string> names,
                  const Encoding& encoding) {
  const NameIndex index(names);
  Match match;
  std::vector<std::string> absent;
  std::vector<bool> taken(names.size());
  for (const InputColumn& input : encoding.inputs) {
    // Inputs "a" and "A" must not both settle for one column.
    if (const auto col = index.find(input.name); col && !taken[*col]) {
      taken[*col] = true;
      match.inputs.push_back(*col);
    } else {
      absent.push_back(input.name);
    }
  }
  if (!absent.empty()) {
    fail(table.text.name(), "it lacks " + count_of(std::ssize(absent), "column") +
                                " that the model needs: " + list_of(absent));
  }
  const auto find_spare = [&](const std::string& name) {
    const auto col = name.empty() ? std::nullopt : index.find(name);
    return col && !taken[*col] ? col : std::nullopt;
  };
  match.label = find_spare(encoding.label);
  match.weight = find_spare(encoding.weight);
  return match;
}

/// A file may have all of the training file's columns, or lack the label, the unused ones or both.
std::vector<Match> matches_of_width(const Table::Contents& table, const Encoding& encoding,
                                    Index width) {
  std::unordered_set<std::string> inputs;
  for (const InputColumn& input : encoding.inputs) {
    inputs.insert(input.name);
  }
  std::vector<Match> matches;
  for (const bool with_label : {true, false}) {
    for (const bool with_unused : {true, false}) {
      std::vector<std::string> names = encoding.columns;
      std::erase_if(names, [&](const std::string& name) {
        return name == encoding.label ? !with_label : !with_unused && !inputs.contains(name);
      });
      if (std::ssize(names) == width) {
        matches.push_back(match_names(table, names, encoding));
      }
    }
  }
  return matches;
}

Match match_positions(const Table::Contents& table, const Encoding& encoding, Labels labels) {
  // Empty columns at the end may be missing values rather than spare delimiters.
  for (Index width = table.cols(); width <= table.layout.width(); ++width) {
    const std::vector<Match> matches = matches_of_width(table, encoding, width);
    if (matches.empty()) {
      continue;
    }
    const Match& labelled = matches.front();
    const Match& unlabelled = matches.back();
    if (labels == Labels::required || labelled.inputs == unlabelled.inputs || !labelled.label) {
      return labelled;
    }
    if (encoding.task == Task::regress) {
      fail(table.text.name(), "without a header it is unclear whether one of its columns is the "
                              "label; give it all of the training file's columns, or only inputs");
    }
    return holds_classes(table, *labelled.label, encoding) ? labelled : unlabelled;
  }
  fail(table.text.name(), "it has " + count_of(table.cols(), "column") +
                              ", but the model was trained on a file of " +
                              std::to_string(encoding.columns.size()) + " and takes " +
                              count_of(std::ssize(encoding.inputs), "input") +
                              "; unless both files have a header, columns are matched by position");
}

} // namespace

NameIndex::NameIndex(std::span<const std::string> names) {
  for (Index i = 0; i < std::ssize(names); ++i) {
    exact_.emplace(names[i], i);
    // Punctuation tells numbers apart: 1.5 is not 15.
    if (!parse_plain_number(names[i], '.')) {
      const auto [entry, is_new] = loose_.emplace(name_key(names[i]), i);
      entry->second = is_new ? entry->second : std::nullopt;
    }
  }
}

std::optional<Index> NameIndex::find(const std::string& name) const {
  if (const auto found = exact_.find(name); found != exact_.end()) {
    return found->second;
  }
  const auto found = loose_.find(name_key(name));
  return found == loose_.end() ? std::nullopt : found->second;
}

std::vector<bool> select_columns(const Table::Contents& table, std::span<const std::string> list,
                                 const std::string& option) {
  std::vector<bool> selected(table.cols());
  if (!list.empty()) {
    const NameIndex index(table.names);
    for (const std::string& column : list) {
      selected[select(table, index, column, option)] = true;
    }
  }
  return selected;
}

Index select_column(const Table::Contents& table, const std::string& column,
                    const std::string& option) {
  return select(table, NameIndex(table.names), column, option);
}

bool holds_classes(const Table::Contents& table, Index col, const Encoding& encoding) {
  const LevelIndex classes(encoding.classes, encoding.exact_text);
  const Levels levels =
      read_levels(table, col, encoding.exact_text, 4 * std::ssize(encoding.classes));
  return std::ranges::all_of(levels.values, [&](const Level& level) {
    return level.placeholder || classes.find(level.name);
  });
}

Match match_columns(const Table::Contents& table, const Encoding& encoding, Labels labels) {
  std::optional<Match> same =
      table.names == encoding.columns ? match_in_order(table.names, encoding) : std::nullopt;
  const bool named = encoding.has_header && table.layout.has_header;
  Match match = same    ? std::move(*same)
                : named ? match_names(table, table.names, encoding)
                        : match_positions(table, encoding, labels);
  if (labels == Labels::ignored) {
    match.label = match.weight = std::nullopt;
  } else if (!match.label) {
    fail(table.text.name(), encoding.label.empty()
                                ? "it has no label column beside the model's inputs"
                                : "it lacks the label column " + quote(encoding.label));
  }
  return match;
}

} // namespace simdnn::io
