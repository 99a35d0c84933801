#include "experiment.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <stdexcept>
#include <utility>

#include "model_source.hpp"
#include "simdnn/io/idx.hpp"
#include "text.hpp"
#include "values.hpp"

namespace simdnn::cli {
namespace {

constexpr double default_test_fraction = 0.2;

/// A tenth of the rows, and less once that is more than enough to tell epochs apart. A sweep has
/// to tell whole settings apart, and takes twice as many.
double default_validation_fraction(double rows, Command command) {
  constexpr double enough_rows = 4000;
  const double share = std::min(0.1, enough_rows / rows);
  // In whole thousandths, to be shown in a command.
  return std::ceil(1000 * share) / (command == Command::sweep ? 500 : 1000);
}

void append(std::vector<io::Note>& notes, const std::vector<io::Note>& more) {
  notes.append_range(more);
}

/// The rows of `data` that come from lines [first, end) of its file.
Dataset rows_between(const Dataset& data, Index first, Index end) {
  std::vector<Index> rows;
  for (Index row = 0; row < data.rows(); ++row) {
    if (data.source_row(row) >= first && data.source_row(row) < end) {
      rows.push_back(row);
    }
  }
  return data.subset(rows);
}

void split_rows(Experiment& experiment, const Dataset& data, double test_fraction,
                const Arguments& args) {
  const double rows_left = (1 - test_fraction) * static_cast<double>(data.rows());
  experiment.split = {
      test_fraction,
      args.split.validation.value_or(default_validation_fraction(rows_left, args.command)),
      args.split.seed.value_or(args.training.seed)};
  experiment.parts = split(data, experiment.split);
}

void split_table(Experiment& experiment, const Dataset& labelled, Index file_rows,
                 const Arguments& args) {
  if (!args.split.test_rows) {
    const double fraction = args.split.test_fraction.value_or(default_test_fraction);
    split_rows(experiment, labelled, args.split.test_file ? 0 : fraction, args);
    return;
  }
  const Index first_test_row = file_rows - *args.split.test_rows;
  const Dataset rest = rows_between(labelled, 0, first_test_row);
  if (rest.rows() == 0) {
    throw std::runtime_error("--test-rows " + std::to_string(*args.split.test_rows) +
                             " leaves none of the " + counted(file_rows, "row") + " to train on");
  }
  split_rows(experiment, rest, 0, args);
  experiment.parts.test = rows_between(labelled, first_test_row, file_rows);
}

void load_test_file(Experiment& experiment, const std::string& path, const Arguments& args,
                    const Context& context) {
  const io::Table table = open_table(path, experiment.encoding, args, context);
  experiment.test_samples = io::encode(table, experiment.encoding, io::Labels::required, context);
  experiment.parts.test = experiment.test_samples.dataset();
  for (const io::Note& note : experiment.test_samples.notes) {
    experiment.notes.push_back({data_name(path) + ": " + note.text, note.option});
  }
  if (table.fingerprint() == experiment.fingerprint) {
    experiment.notes.push_back(
        {"note: the test file is the training file, so its scores are too good", "--test FILE"});
  }
}

/// Pixels in a table are taken for square images if their number allows it.
std::optional<io::ImageShape> square_image(Index pixels) {
  const Index side = std::llround(std::sqrt(static_cast<double>(pixels)));
  return side * side == pixels ? std::optional(io::ImageShape{side, side}) : std::nullopt;
}

void load_table(Experiment& experiment, const Arguments& args, const Context& context) {
  const io::SavedModel* start = experiment.start ? &*experiment.start : nullptr;
  const bool inherits_columns = start != nullptr && !start->imported;
  const io::Table table =
      open_table(args.data, inherits_columns ? start->encoding : io::Encoding{}, args, context);
  io::ColumnChoice choice = inherits_columns ? model_columns(*start, table, args)
                                             : io::choose_columns(table, args.columns);
  experiment.encoding = std::move(choice.encoding);
  experiment.fingerprint = table.fingerprint();

  // The split comes first, so that categories and fills are learnt from the training rows alone.
  const io::Samples labels = io::encode_labels(table, experiment.encoding);
  split_table(experiment, labels.dataset(), table.rows(), args);
  Split& parts = experiment.parts;
  if (!inherits_columns || start->encoding.inputs.empty()) {
    io::fit(experiment.encoding, table, parts.train);
  }
  experiment.samples = io::encode(table, experiment.encoding, io::Labels::required, context);
  for (Dataset* part : {&parts.train, &parts.validation, &parts.test}) {
    *part = experiment.samples.dataset(*part);
  }

  experiment.notes = std::move(choice.notes);
  append(experiment.notes, table.notes());
  append(experiment.notes, experiment.samples.notes);
  if (args.split.test_file) {
    load_test_file(experiment, *args.split.test_file, args, context);
  }
  if (is_pixel_data(parts.train)) {
    experiment.automatic_scale = ScaleMode::pixels;
    experiment.image = square_image(parts.train.cols());
  }
}

void load_images(Experiment& experiment, const Arguments& args, const Context& context) {
  io::IdxData data = io::read_idx(args.data, context);
  experiment.samples = std::move(data.train);
  experiment.test_samples = std::move(data.test);
  experiment.encoding.classes = std::move(data.classes);
  experiment.image = data.image;
  split_rows(experiment, experiment.samples.dataset(), 0, args);
  experiment.parts.test = experiment.test_samples.dataset();
  if (std::holds_alternative<Matrix<std::uint8_t>>(experiment.samples.features) ||
      is_pixel_data(experiment.parts.train)) {
    experiment.automatic_scale = ScaleMode::pixels;
  }

  const auto& classes = experiment.encoding.classes;
  experiment.notes = {{"label: " + counted(std::ssize(classes), "class", "classes") + " (" +
                       brief_list(classes, 10) + ")"},
                      {"inputs: images of " + grouped(data.image.height) + " × " +
                       grouped(data.image.width) + " pixels; the t10k files are the test set"}};
  append(experiment.notes, experiment.samples.notes);
}

void describe_split(Experiment& experiment, bool is_table) {
  const Split& parts = experiment.parts;
  experiment.notes.push_back({"rows: " + grouped(parts.train.rows()) + " training, " +
                                  grouped(parts.validation.rows()) + " validation, " +
                                  grouped(parts.test.rows()) + " test",
                              is_table ? "--validation F, --test-fraction F" : "--validation F"});
  std::vector<std::string> rare;
  for (const std::int32_t label : parts.rare_classes) {
    rare.push_back(experiment.encoding.classes.at(static_cast<std::size_t>(label)));
  }
  if (!rare.empty()) {
    experiment.notes.push_back(
        {"note: too few rows for every part, so kept for training first: " + brief_list(rare)});
  }
}

/// `--test-rows` on a file sorted by class, for one, holds out whole classes.
void describe_untrained_classes(Experiment& experiment) {
  const Dataset& train = experiment.parts.train;
  if (train.task() != Task::classify) {
    return;
  }
  std::vector<bool> seen(experiment.encoding.classes.size());
  for (Index row = 0; row < train.rows(); ++row) {
    seen[static_cast<std::size_t>(train.labels[static_cast<std::size_t>(train.source_row(row))])] =
        true;
  }
  std::vector<std::string> absent;
  for (std::size_t i = 0; i < seen.size(); ++i) {
    if (!seen[i]) {
      absent.push_back(experiment.encoding.classes[i]);
    }
  }
  if (!absent.empty()) {
    experiment.notes.push_back({"note: no training row has the class " + brief_list(absent)});
  }
}

io::SavedModel open_start(const Arguments& args) {
  io::SavedModel start = open_model(args);
  for (const std::string fixed_by_file : {"hidden", "init", "scale"}) {
    if (args.given.contains(fixed_by_file) && !(fixed_by_file == "scale" && start.imported)) {
      throw UsageError("--from sets the layers, their weights and their scaling: leave out --" +
                       fixed_by_file);
    }
  }
  return start;
}

void require_fit(const io::SavedModel& start, const Experiment& experiment, const Arguments& args) {
  const Dataset& train = experiment.parts.train;
  require_same_inputs(start.network, train, args);
  const std::string path = args.model.value_or("");
  if (start.network.outputs() != train.outputs()) {
    throw std::runtime_error(path + " has " + counted(start.network.outputs(), "output") +
                             ", but the label of " + args.data + " needs " +
                             grouped(train.outputs()));
  }
  if (!start.imported && start.encoding.classes != experiment.encoding.classes) {
    throw std::runtime_error(path + " has the classes " + brief_list(start.encoding.classes) +
                             ", but " + args.data + " has " +
                             brief_list(experiment.encoding.classes));
  }
}

Experiment load_experiment(const Arguments& args, const Context& context) {
  if (args.split.validation == 0.0 && args.given.contains("patience")) {
    throw UsageError("--patience watches the validation rows, but --validation 0 keeps none");
  }
  Experiment experiment;
  if (args.model) {
    experiment.start = open_start(args);
  }
  const bool is_table = !is_idx_folder(args);
  (is_table ? load_table : load_images)(experiment, args, context);
  describe_split(experiment, is_table);
  describe_untrained_classes(experiment);
  if (experiment.start) {
    require_fit(*experiment.start, experiment, args);
    if (is_table && experiment.start->fingerprint == experiment.fingerprint) {
      experiment.notes.push_back({"note: the model was trained on this file; it has seen the test "
                                  "rows unless the split is the same",
                                  "--split-seed N"});
    }
  }
  return experiment;
}

} // namespace

std::vector<std::string> Experiment::column_names() const {
  std::vector<std::string> names;
  for (const io::InputColumn& column : encoding.inputs) {
    names.push_back(column.name);
  }
  for (Index pixel = 1; encoding.inputs.empty() && pixel <= parts.train.cols(); ++pixel) {
    names.push_back("pixel" + std::to_string(pixel));
  }
  return names;
}

Job::Job(const Arguments& args)
    : args(args), context({.threads = args.threads}), experiment(load_experiment(args, context)) {}

std::string data_name(const std::string& path) {
  if (path == "-") {
    return "stdin";
  }
  const auto whole = std::filesystem::absolute(path).lexically_normal();
  return (whole.has_filename() ? whole : whole.parent_path()).filename().string();
}

} // namespace simdnn::cli
