#include <algorithm>
#include <array>
#include <charconv>
#include <numeric>

#include "commands.hpp"
#include "console.hpp"
#include "csv.hpp"
#include "json.hpp"
#include "model_source.hpp"
#include "scores.hpp"
#include "simdnn/model.hpp"
#include "values.hpp"

namespace simdnn::cli {
namespace {

/// Rows are predicted and printed in blocks of about this many outputs, to bound the memory.
constexpr Index block_values = Index{1} << 18;
constexpr Index fewest_block_rows = 1024;

/// Turns a model's outputs into lines of CSV.
class PredictionFormat {
public:
  PredictionFormat(const Network& network, const std::vector<std::string>& classes,
                   bool probabilities)
      : classifies_(network.task == Task::classify), with_values_(probabilities || !classifies_),
        // A regression's output is scaled back in double, so float would lose some of its digits.
        as_float_(classifies_ && network.precision != Precision::f64), outputs_(network.outputs()) {
    for (const std::string& name : classes) {
      classes_.push_back(csv_field(name));
    }
  }

  std::string header() const {
    std::string text = "prediction";
    for (Index col = classifies_ ? 0 : 1; with_values_ && col < outputs_; ++col) {
      text += "," + (classifies_ ? classes_[col] : "prediction" + std::to_string(col + 1));
    }
    return text + "\n";
  }

  void append_lines(MatrixView<const double> outputs, std::string& text) const {
    for (Index row = 0; row < outputs.rows; ++row) {
      const double* values = &outputs(row, 0);
      if (classifies_) {
        text += classes_[std::max_element(values, values + outputs_) - values];
        text += ',';
      }
      for (Index col = 0; with_values_ && col < outputs_; ++col) {
        append_number(values[col], text);
        text += ',';
      }
      text.back() = '\n';
    }
  }

private:
  void append_number(double value, std::string& text) const {
    std::array<char, 32> digits{};
    char* const limit = digits.data() + digits.size();
    const char* end = as_float_ ? std::to_chars(digits.data(), limit, static_cast<float>(value)).ptr
                                : std::to_chars(digits.data(), limit, value).ptr;
    text.append(digits.data(), end - digits.data());
  }

  bool classifies_;
  bool with_values_;
  bool as_float_;
  Index outputs_;
  std::vector<std::string> classes_;
};

/// Returns false if the reader has gone.
bool print_lines(MatrixView<const double> outputs, const PredictionFormat& format,
                 const Context& context) {
  const Index parts = std::clamp<Index>(outputs.rows / fewest_block_rows, 1, context.threads());
  std::vector<std::string> texts(parts);
  context.parallel_for(parts, [&](Index part) {
    const Index first = outputs.rows * part / parts;
    std::string text; // Apart from its neighbours, with which it would share a cache line.
    format.append_lines(outputs.row_range(first, outputs.rows * (part + 1) / parts - first), text);
    texts[part] = std::move(text);
  });
  return std::ranges::all_of(texts, print_result);
}

} // namespace

void commands::predict(const Arguments& args) {
  const Context context({.threads = args.threads});
  const io::SavedModel model = open_model(args);
  if (args.probabilities && model.network.task == Task::regress) {
    throw UsageError("--proba needs a classifier, but this model predicts a number");
  }
  const ModelInput input = read_model_input(model, args, io::Labels::ignored, context);
  const Dataset data{.features = input.samples.dataset().features};
  const PredictionFormat format(model.network, input.classes, args.probabilities);
  const Index block = std::max(fewest_block_rows, block_values / model.network.outputs());
  std::vector<Index> rows;
  bool has_reader = print_result(format.header());
  for (Index first = 0; has_reader && first < data.rows(); first += block) {
    rows.resize(std::min(block, data.rows() - first));
    std::ranges::iota(rows, first);
    has_reader =
        print_lines(simdnn::predict(model.network, data.subset(rows), Output::prediction, context),
                    format, context);
  }
}

void commands::eval(const Arguments& args) {
  const Context context({.threads = args.threads});
  const io::SavedModel model = open_model(args);
  const ModelInput input = read_model_input(model, args, io::Labels::required, context);
  if (input.is_training_file) {
    print_notes({{"note: the model was trained on this file, so these scores are too good; its "
                  "run's metrics.json has the scores on held-out rows"}});
  }
  const Dataset data = input.samples.dataset();
  const Metrics metrics = evaluate(model.network, data, context);
  const Task task = model.network.task;
  print_result(args.json
                   ? metrics_json(metrics, task, input.classes)
                   : score_summary(counted(data.rows(), "row"), metrics, task, input.classes));
}

} // namespace simdnn::cli
