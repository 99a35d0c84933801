#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "simdnn/dataset.hpp"
#include "simdnn/matrix.hpp"

namespace simdnn::io {

/// Something a reader guessed or did that its user should hear of.
struct Note {
  std::string text;
  /// The command-line option that changes it, such as `--label COL`. May be empty.
  std::string option = {};
};

struct ImageShape {
  Index height = 0;
  Index width = 0;

  bool operator==(const ImageShape&) const = default;
};

/// Owns what a `Dataset` looks at, with a row for every row of the file. Moving it keeps its
/// datasets valid.
struct Samples {
  std::variant<Matrix<std::uint8_t>, Matrix<float>, Matrix<double>> features;
  std::vector<std::int32_t> labels;
  Index classes = 0;
  std::vector<double> targets;
  std::vector<double> weights;
  std::vector<Index> indicator_columns;
  /// The rows that have a label. Unset: all of them, or labels were not read.
  std::optional<std::vector<Index>> labelled_rows;
  /// Rows without a label, imputed values, unseen categories.
  std::vector<Note> notes;

  /// All rows but those that lack their label.
  Dataset dataset() const&;
  /// The rows that `part` selects. `part` comes from other samples of the same file.
  Dataset dataset(const Dataset& part) const&;
  Dataset dataset() const&& = delete;
  Dataset dataset(const Dataset& part) const&& = delete;
};

} // namespace simdnn::io
