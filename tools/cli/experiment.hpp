#pragma once

#include <optional>
#include <string>
#include <vector>

#include "arguments.hpp"
#include "simdnn/context.hpp"
#include "simdnn/dataset.hpp"
#include "simdnn/io/model_file.hpp"

namespace simdnn::cli {

/// The data of `train`, `check` and `sweep`: read, split and encoded.
struct Experiment {
  /// Own what `parts` looks at.
  io::Samples samples;
  io::Samples test_samples;
  Split parts;
  SplitOptions split;

  io::Encoding encoding;
  std::optional<io::ImageShape> image;
  std::string fingerprint;
  /// What `--scale auto` stands for with this data.
  ScaleMode automatic_scale = ScaleMode::standard;
  /// The model of `--from`.
  std::optional<io::SavedModel> start;

  /// What was understood, the label first.
  std::vector<io::Note> notes;

  /// The input columns; for images, "pixel1" and so on.
  std::vector<std::string> column_names() const;
};

/// A command, and all that it works with.
struct Job {
  /// Reads the data.
  explicit Job(const Arguments& args);

  Arguments args;
  Context context;
  Experiment experiment;
};

/// What to call DATA in a title: its file or folder name.
std::string data_name(const std::string& path);

} // namespace simdnn::cli
