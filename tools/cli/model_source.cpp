#include "model_source.hpp"

#include <filesystem>
#include <span>
#include <stdexcept>

#include "console.hpp"
#include "simdnn/io/idx.hpp"
#include "text.hpp"
#include "values.hpp"

namespace simdnn::cli {
namespace {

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
  const std::string path = args.model.value_or("");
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
  std::error_code ignored; // The table reader reports a path that cannot be opened.
  if (args.data == "-" || !std::filesystem::is_directory(args.data, ignored)) {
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
    const io::Table table =
        io::read_table(args.data, io::options_for(model.encoding, args.table), context);
    const io::ColumnChoice choice = io::columns_for(model, table, args.columns);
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
