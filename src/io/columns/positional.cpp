#include <algorithm>

#include "io/columns/label.hpp"
#include "io/columns/match.hpp"
#include "io/columns/role.hpp"
#include "simdnn/io/model_file.hpp"

namespace simdnn::io {
namespace {

/// Image tables often start with the label and have no header to say so.
Index find_spare_label(const Table::Contents& table, const Encoding& encoding,
                       const ColumnOptions& options, const std::vector<bool>& excluded) {
  const Index usual = find_label(table, options, excluded);
  const Index first = std::ranges::find(excluded, false) - excluded.begin();
  const auto labels = [&](Index col) {
    return holds_classes(table, col, encoding) && class_names(table, col, true, 1).size() > 1;
  };
  return !options.label && labels(first) && !labels(usual) ? first : usual;
}

} // namespace

ColumnChoice columns_for(const SavedModel& model, const Table& table,
                         const ColumnOptions& options) {
  if (!model.encoding.inputs.empty()) {
    return {model.encoding, {}};
  }
  const Table::Contents& contents = table.contents();
  ColumnChoice choice{.encoding = blank_encoding(contents, options), .notes = {}};
  Encoding& encoding = choice.encoding;
  encoding.task = model.network.task;
  encoding.classes = model.encoding.classes;

  const Index inputs = model.network.inputs();
  std::vector<bool> taken = select_columns(contents, options.ignore, "--ignore");
  const std::vector<bool> keep = select_columns(contents, options.keep, "--keep");
  Index spare = std::ranges::count(taken, false) - inputs;
  for (Index col = 0; col < contents.cols() && spare > 0; ++col) {
    const bool is_id = !taken[col] && !keep[col] && (spare > 1 || has_id_name(contents, col)) &&
                       numbers_rows(contents, col);
    if (is_id) {
      taken[col] = true;
      --spare;
      choice.notes.push_back({"left out as ids: " + printable(contents.names[col]), "--keep COL"});
    }
  }
  if (spare != 1 && (spare != 0 || options.label)) {
    fail(contents.text.name(), "it has " + count_of(inputs + spare, "column") +
                                   ", but the model takes " + count_of(inputs, "input") +
                                   " and perhaps a label; see --ignore");
  }

  if (spare == 1) {
    const Index label = find_spare_label(contents, encoding, options, taken);
    if (taken[label]) {
      fail(contents.where(label), "the label cannot also be left out");
    }
    taken[label] = true;
    encoding.label = contents.names[label];
    choice.notes.insert(choice.notes.begin(),
                        {"label: " + printable(encoding.label), "--label COL"});
    if (model.imported && encoding.task == Task::classify &&
        !holds_classes(contents, label, encoding)) {
      const auto names =
          class_names(contents, label, options.exact_text, 4 * model.network.outputs());
      if (std::ssize(names) == model.network.outputs()) {
        encoding.classes = names;
        choice.notes.push_back({"the outputs are taken to be, in order: " + list_of(names)});
      }
    }
  }
  for (Index col = 0; col < contents.cols(); ++col) {
    if (!taken[col]) {
      encoding.inputs.push_back({.name = contents.names[col]});
    }
  }
  return choice;
}

} // namespace simdnn::io
