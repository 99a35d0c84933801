#include "model_source.hpp"

#include <algorithm>
#include <filesystem>
#include <span>
#include <stdexcept>

#include "console.hpp"
#include "run_folder.hpp"
#include "simdnn/io/idx.hpp"
#include "text.hpp"
#include "values.hpp"

namespace simdnn::cli {
namespace {

bool is_folder(const std::string& path) {
  std::error_code ignored; // The readers report a path that cannot be opened.
  return path != "-" && std::filesystem::is_directory(path, ignored);
}

io::Samples read_images(const io::SavedModel& model, const Arguments& args, io::Labels labels) {
  if (labels == io::Labels::ignored) {
    return io::read_idx_test(args.data, {}).test;
  }
  if (model.network.task == Task::regress) {
    throw std::runtime_error("the model predicts a number, but the labels in " + args.data +
                             " are classes");
  }
  return io::read_idx_test(args.data, model.encoding.classes).test;
}

} // namespace

io::SavedModel open_model(const Arguments& args) {
  std::string path = args.model.value_or("");
  if (is_folder(path)) {
    path = std::filesystem::path(path) / model_file;
  }
  io::ImportOptions options{.task = args.columns.task};
  if (args.given.contains("activation")) {
    options.activation = args.training.activation;
  }
  io::SavedModel model = io::load_model(path, options);
  const Network& network = model.network;
  if (options.activation && options.activation != network.activation && !model.imported) {
    throw UsageError(path + " has its own activation, " + std::string(name(network.activation)) +
                     ": leave out --activation");
  }
  if (options.task && options.task != network.task) {
    throw UsageError(path + " was trained to " + std::string(name(network.task)) +
                     ": leave out --task");
  }
  return model;
}

bool is_idx_folder(const Arguments& args) {
  if (!is_folder(args.data)) {
    return false;
  }
  for (std::size_t i = 0; i < args.table_words.size(); i += 2) {
    if (args.table_words[i] != "--task" || args.columns.task != Task::classify) {
      throw UsageError(args.table_words[i] + " " + args.table_words[i + 1] +
                       " is for tables, but " + args.data +
                       " is a folder, whose IDX files fix the classes and test rows");
    }
  }
  return true;
}

io::Table open_table(const std::string& path, const io::Encoding& known, const Arguments& args,
                     const Context& context) {
  try {
    return io::read_table(path, io::options_for(known, args.table), context);
  } catch (const std::invalid_argument& error) {
    throw UsageError(error.what());
  }
}

io::ColumnChoice model_columns(const io::SavedModel& model, const io::Table& table,
                               const Arguments& args) {
  io::ColumnChoice choice = io::columns_for(model, table, args.columns);
  if (model.encoding.inputs.empty()) {
    return choice;
  }
  choice.notes.push_back({"label: " + model.encoding.label + ", with the model's own inputs"});
  for (const std::string option : {"--label", "--ignore", "--keep", "--categorical", "--weight"}) {
    if (std::ranges::contains(args.table_words, option)) {
      choice.notes.push_back(
          {"note: the model fixes the columns, so " + option + " has no effect"});
    }
  }
  return choice;
}

void require_same_inputs(const Network& network, const Dataset& data, const Arguments& args) {
  if (network.inputs() != data.cols()) {
    throw std::runtime_error(args.model.value_or("") + " takes " +
                             counted(network.inputs(), "feature") + ", but " + args.data + " has " +
                             grouped(data.cols()));
  }
}

ModelInput read_model_input(const io::SavedModel& model, const Arguments& args, io::Labels labels,
                            const Context& context) {
  ModelInput input{.samples = {}, .classes = model.encoding.classes};
  if (is_idx_folder(args)) {
    input.samples = read_images(model, args, labels);
  } else {
    const io::Table table = open_table(args.data, model.encoding, args, context);
    const io::ColumnChoice choice = model_columns(model, table, args);
    input.samples = io::encode(table, choice.encoding, labels, context);
    input.classes = choice.encoding.classes;
    input.is_training_file = table.fingerprint() == model.fingerprint;
    print_notes(choice.notes);
    print_notes(table.notes());
  }
  print_notes(input.samples.notes);
  if (model.imported) {
    print_notes({{"note: the model file has no scaling, so its features go in unscaled"}});
  }
  require_same_inputs(model.network, input.samples.dataset(), args);
  return input;
}

} // namespace simdnn::cli
