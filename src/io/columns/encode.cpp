#include <algorithm>

#include "io/columns/features.hpp"
#include "io/columns/match.hpp"
#include "io/columns/role.hpp"
#include "simdnn/io/encoding.hpp"

namespace simdnn::io {
namespace {

/// These two return the rows that have a label. The others get a 0 that is never used.
std::vector<Index> read_classes(Samples& samples, const Table::Contents& table, Index col,
                                const Encoding& encoding) {
  Levels levels = read_levels(table, col, encoding.exact_text);
  const LevelIndex classes(encoding.classes, encoding.exact_text);
  std::vector<std::int32_t> positions;
  for (const Level& level : levels.values) {
    const auto position = classes.find(level.name);
    if (!position && !level.placeholder) {
      fail(table.where(level.first_row, col),
           quote(level.name) + " is none of the training classes: " + list_of(encoding.classes));
    }
    positions.push_back(position.value_or(Levels::missing));
  }
  std::vector<Index> labelled;
  samples.labels.resize(table.rows);
  for (Index row = 0; row < table.rows; ++row) {
    if (const std::int32_t code = levels.codes[row];
        code != Levels::missing && positions[code] != Levels::missing) {
      samples.labels[row] = positions[code];
      labelled.push_back(row);
    }
  }
  return labelled;
}

std::vector<Index> read_targets(Samples& samples, const Table::Contents& table, Index col) {
  require_numbers(table, col);
  std::vector<Index> labelled;
  samples.targets.resize(table.rows);
  table.scan(col, [&](Index row, Slot slot) {
    if (slot.is_number()) {
      samples.targets[row] = slot.number();
      labelled.push_back(row);
    }
    return true;
  });
  return labelled;
}

std::vector<double> read_weights(const Table::Contents& table, Index col,
                                 std::span<const Index> labelled) {
  std::vector<double> weights(table.rows);
  table.scan(col, [&](Index row, Slot slot) {
    if (slot.is_number() && slot.number() >= 0) {
      weights[row] = slot.number();
    } else if (std::binary_search(labelled.begin(), labelled.end(), row)) {
      fail(table.where(row, col), "a weight must be a number, 0 or more");
    }
    return true;
  });
  return weights;
}

Samples read_labels(const Table::Contents& table, const Encoding& encoding, const Match& match) {
  Samples samples;
  samples.features = Matrix<std::uint8_t>(table.rows, 0);
  if (!match.label) {
    return samples;
  }
  samples.classes = std::ssize(encoding.classes);
  std::vector<Index> labelled = encoding.task == Task::classify
                                    ? read_classes(samples, table, *match.label, encoding)
                                    : read_targets(samples, table, *match.label);
  if (labelled.empty()) {
    fail(table.where(*match.label), "no row has a label");
  }
  if (match.weight) {
    samples.weights = read_weights(table, *match.weight, labelled);
  }
  if (const Index dropped = table.rows - std::ssize(labelled); dropped > 0) {
    samples.notes.push_back({"dropped " + count_of(dropped, "row") + " without a label"});
    samples.labelled_rows = std::move(labelled);
  }
  return samples;
}

} // namespace

Samples encode_labels(const Table& table, const Encoding& encoding) {
  const Table::Contents& contents = table.contents();
  return read_labels(contents, encoding, match_columns(contents, encoding, Labels::required));
}

Samples encode(const Table& table, const Encoding& encoding, Labels labels,
               const Context& context) {
  const Table::Contents& contents = table.contents();
  return within_memory(contents.text.name(), [&] {
    const Match match = match_columns(contents, encoding, labels);
    Samples samples = read_labels(contents, encoding, match);
    encode_features(samples, contents, encoding, match.inputs, context);
    return samples;
  });
}

} // namespace simdnn::io
