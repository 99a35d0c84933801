#pragma once

#include <string>
#include <vector>

#include "arguments.hpp"
#include "simdnn/io/model_file.hpp"

// Pairs a saved model with the data that the user names.
namespace simdnn::cli {

/// Loads MODEL or `--from`: a file, or a run folder. Throws `UsageError` for options that
/// contradict the file.
io::SavedModel open_model(const Arguments& args);

/// Whether DATA is a folder of IDX files. Throws `UsageError` if it is, and has a table's options.
bool is_idx_folder(const Arguments& args);

/// Reads a table with the user's options, and with what `known` has learnt from an earlier file.
io::Table open_table(const std::string& path, const io::Encoding& known, const Arguments& args,
                     const Context& context);

/// The columns of `table` that the model takes, with a note if it overrules any option.
io::ColumnChoice model_columns(const io::SavedModel& model, const io::Table& table,
                               const Arguments& args);

/// Throws unless the network takes as many features as the data has.
void require_same_inputs(const Network& network, const Dataset& data, const Arguments& args);

/// DATA as the model's features: a table, or the `t10k` images of a folder.
struct ModelInput {
  io::Samples samples;
  /// The model's, unless it has no names of its own and the table's labels supply them.
  std::vector<std::string> classes;
  bool is_training_file = false;
};

/// Prints its notes on the data.
ModelInput read_model_input(const io::SavedModel& model, const Arguments& args, io::Labels labels,
                            const Context& context);

} // namespace simdnn::cli
