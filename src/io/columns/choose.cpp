#include <algorithm>
#include <map>

#include "io/columns/label.hpp"
#include "io/columns/match.hpp"
#include "io/columns/role.hpp"
#include "simdnn/io/encoding.hpp"
#include "simdnn/io/limits.hpp"

namespace simdnn::io {
namespace {

class InputChooser {
public:
  InputChooser(const Table::Contents& table, const ColumnOptions& options, ColumnChoice& choice)
      : table_(table), choice_(choice), keep_(select_columns(table, options.keep, "--keep")),
        categorical_(select_columns(table, options.categorical, "--categorical")) {}

  /// `alone`: no other column could be a feature, as when y is fitted to x = 1, 2, 3 and so on.
  void consider(Index col, bool alone) {
    const ColumnSummary& summary = table_.summaries[col];
    if (summary.empty()) {
      empty_.push_back(table_.names[col]);
    } else if (categorical_[col] || has_words(summary)) {
      consider_text(col);
    } else if (const auto reason = numbers_rows(table_, col);
               reason && !keep_[col] && (!alone || has_id_name(table_, col))) {
      left_out_[*reason].push_back(table_.names[col]);
    } else {
      choice_.encoding.inputs.push_back({.name = table_.names[col]});
    }
  }

  void describe() const {
    std::vector<Note>& notes = choice_.notes;
    const Index numeric = std::ssize(choice_.encoding.inputs) - std::ssize(one_hot_);
    if (numeric > 0) {
      notes.push_back({"inputs: " + count_of(numeric, "numeric column"), "--ignore COL"});
    }
    if (!one_hot_.empty()) {
      notes.push_back({"one-hot inputs: " + list_of(one_hot_), "--ignore COL"});
    }
    notes.append_range(merges_);
    for (const auto& [reason, names] : left_out_) {
      notes.push_back({"left out as " + reason + ": " + list_of(names), "--keep COL"});
    }
    if (!empty_.empty()) {
      notes.push_back({"left out as empty: " + list_of(empty_)});
    }
  }

private:
  void consider_text(Index col) {
    const Levels levels = read_levels(table_, col, choice_.encoding.exact_text, surveyed_values);
    const std::string& name = table_.names[col];
    if (!categorical_[col]) {
      if (!has_id_name(table_, col)) {
        refuse_typos(table_, col, levels);
      }
      if (const auto reason = names_rows(table_, col, levels); reason && !keep_[col]) {
        left_out_[*reason].push_back(name);
        return;
      }
    }
    if (std::ssize(levels.values) > limits::categories) {
      fail(table_.where(col),
           "it has more than the limit of " + std::to_string(limits::categories) +
               " categories; leave it out with --ignore " + handle_of(table_, col));
    }
    choice_.encoding.inputs.push_back({.name = name, .categorical = true});
    one_hot_.push_back(name + " (" + std::to_string(levels.values.size()) + ")");
    if (const auto note = merge_note(levels, name)) {
      merges_.push_back(*note);
    }
  }

  const Table::Contents& table_;
  ColumnChoice& choice_;
  std::vector<bool> keep_;
  std::vector<bool> categorical_;
  std::vector<std::string> one_hot_;
  std::vector<std::string> empty_;
  std::map<std::string, std::vector<std::string>> left_out_;
  std::vector<Note> merges_;
};

} // namespace

ColumnChoice choose_columns(const Table& table, const ColumnOptions& options) {
  const Table::Contents& contents = table.contents();
  if (contents.cols() < 2) {
    fail(contents.text.name(), "it has only one column, but training needs a label and a feature; "
                               "if there are more, name their separator with --delimiter");
  }
  ColumnChoice choice{.encoding = blank_encoding(contents, options), .notes = {}};
  std::vector<bool> taken = select_columns(contents, options.ignore, "--ignore");
  if (options.weight) {
    const Index weight = select_column(contents, *options.weight, "--weight");
    choice.encoding.weight = contents.names[weight];
    taken[weight] = true;
  }
  const Index label = find_label(contents, options, taken);
  if (taken[label]) {
    fail(contents.where(label), "the label cannot also be ignored or be the weight");
  }
  taken[label] = true;
  choose_task(choice, contents, label, options);
  if (options.weight) {
    choice.notes.push_back({"weights: " + printable(choice.encoding.weight), "--weight COL"});
  }

  InputChooser chooser(contents, options, choice);
  const bool alone = std::ranges::count(taken, false) == 1;
  for (Index col = 0; col < contents.cols(); ++col) {
    if (!taken[col]) {
      chooser.consider(col, alone);
    }
  }
  if (choice.encoding.inputs.empty()) {
    fail(contents.text.name(), "no feature is left: these columns are ignored, empty, or look like "
                               "ids (see --keep): " +
                                   list_of(choice.encoding.ignored()));
  }
  chooser.describe();
  return choice;
}

} // namespace simdnn::io
