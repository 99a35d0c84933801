#pragma once

#include <optional>
#include <string>
#include <vector>

#include "simdnn/context.hpp"
#include "simdnn/dataset.hpp"
#include "simdnn/io/samples.hpp"
#include "simdnn/io/table.hpp"

/// From a table to datasets, with nothing learnt from rows that are held out:
///
///     Encoding encoding = choose_columns(table).encoding;
///     const Samples labels = encode_labels(table, encoding);
///     const Split parts = split(labels.dataset());
///     fit(encoding, table, parts.train);
///     const Samples samples = encode(table, encoding);
///     Trainer trainer(samples.dataset(parts.train), samples.dataset(parts.validation), options);
namespace simdnn::io {

/// A column that becomes one feature or, if it is categorical, one for each category.
struct InputColumn {
  std::string name;
  bool categorical = false;
  /// Sorted. The empty one stands for a missing value. Any other value gives all zeros.
  std::vector<std::string> categories = {};
  /// What replaces a missing number: the mean of the training rows.
  double fill = 0;

  bool operator==(const InputColumn&) const = default;
};

/// How a table's columns become features and labels.
struct Encoding {
  /// Empty for a model that was not trained on a table.
  std::vector<InputColumn> inputs = {};
  std::string label = {};
  Task task = Task::classify;
  /// Sorted, as numbers if they are numbers.
  std::vector<std::string> classes = {};
  /// The column of sample weights, or empty.
  std::string weight = {};
  /// All columns of the training file, in order. A file without a header is matched to these.
  std::vector<std::string> columns = {};
  bool has_header = false;
  /// As `TableOptions::missing`.
  std::vector<std::string> missing = {};
  /// As `ColumnOptions::exact_text`.
  bool exact_text = false;

  /// One for each feature: "age", "island=Dream".
  std::vector<std::string> feature_names() const;
  /// The columns that are neither input, label nor weight.
  std::vector<std::string> ignored() const;

  bool operator==(const Encoding&) const = default;
};

/// A column is given by name, or by number from 1. What is left unset is guessed.
struct ColumnOptions {
  std::optional<std::string> label = {}; ///< `--label COL`
  std::optional<Task> task = {};         ///< `--task classify|regress`
  std::vector<std::string> ignore = {};  ///< `--ignore COL,...`
  std::vector<std::string> keep = {};    ///< `--keep COL,...`: use it though it looks like an id.
  std::vector<std::string> categorical = {}; ///< `--categorical COL,...`: one-hot, numbers too.
  std::optional<std::string> weight = {};    ///< `--weight COL`
  /// `--exact-text`: "yes", "Yes" and "yes." are different values.
  bool exact_text = false;
};

struct ColumnChoice {
  Encoding encoding;
  /// What was chosen, the label first.
  std::vector<Note> notes;
};

/// Decides the label, the task, the classes and each column's role. The encoding is yet to be fit.
ColumnChoice choose_columns(const Table& table, const ColumnOptions& options = {});

/// Labels and weights with features of no columns: enough to split the rows.
Samples encode_labels(const Table& table, const Encoding& encoding);

/// Learns the categories and the fills from the rows of `table` that `train` selects.
void fit(Encoding& encoding, const Table& table, const Dataset& train);

enum class Labels {
  required,
  ignored, ///< For prediction: every row is kept, and the label column need not exist.
};

/// Encodes the training table or any other. Columns are matched by name or, where either file has
/// no header, by position. A missing column and an unknown class are errors.
Samples encode(const Table& table, const Encoding& encoding, Labels labels = Labels::required,
               const Context& context = default_context());

/// Adds what the training file taught to the options for reading another file.
TableOptions options_for(const Encoding& encoding, TableOptions options = {});

} // namespace simdnn::io
