#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "simdnn/io/encoding.hpp"
#include "simdnn/io/error.hpp"
#include "simdnn/io/samples.hpp"
#include "simdnn/network.hpp"

namespace simdnn::io {

/// All that prediction needs. Only `network` is required.
struct SavedModel {
  Network network;
  /// For IDX data, set `classes` alone. After loading, a classifier always has class names: "0",
  /// "1" and so on where the file gives none.
  Encoding encoding = {};
  std::optional<ImageShape> image = {};
  /// `Table::fingerprint` of the training file, or empty.
  std::string fingerprint = {};
  /// Loaded from a plain PyTorch state dict: it has no scaling, columns or class names of its own.
  bool imported = false;

  bool operator==(const SavedModel&) const = default;
};

/// What a PyTorch state dict does not say. Not used for simdnn's own files.
struct ImportOptions {
  /// `--activation NAME`: required if there is a hidden layer.
  std::optional<Activation> activation = {};
  /// `--task classify|regress`. Unset: regress if there is one output.
  std::optional<Task> task = {};
};

/// Writes a safetensors file atomically: F64 tensors for `Precision::f64`, otherwise F32.
void save_model(const std::filesystem::path& path, const SavedModel& model);

/// Reads a file of `save_model`, or a PyTorch state dict of Linear layers in safetensors form.
SavedModel load_model(const std::filesystem::path& path, const ImportOptions& options = {});

/// The same, to and from bytes in memory. Errors call them `name`.
std::string serialize_model(const SavedModel& model);
SavedModel parse_model(std::string_view bytes, const std::string& name,
                       const ImportOptions& options = {});

/// The encoding with which `model` reads `table`: its own or, for a model that was imported or
/// trained on IDX files, the table's columns in order, less the label if there is one too many.
ColumnChoice columns_for(const SavedModel& model, const Table& table,
                         const ColumnOptions& options = {});

} // namespace simdnn::io
