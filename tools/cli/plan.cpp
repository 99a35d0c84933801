#include "plan.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include "settings.hpp"
#include "text.hpp"
#include "values.hpp"

namespace simdnn::cli {
namespace {

using Words = std::vector<std::string>;

Network starting_network(const io::SavedModel& start, const TrainOptions& options,
                         const Dataset& train) {
  Network network = start.network;
  if (start.imported) {
    network.task = train.task();
    network.feature_scaling = fit_feature_scaling(train, options.scale);
  }
  return network;
}

std::string command_line(const std::string& command, const Words& training_words, const Job& job) {
  const Arguments& args = job.args;
  const SplitOptions& split = job.experiment.split;
  Words words{"simdnn", command, args.data};
  words.append_range(args.table_words);
  if (args.columns.exact_text) {
    words.emplace_back("--exact-text");
  }
  if (args.model) {
    words.insert(words.end(), {"--from", *args.model});
  }
  words.append_range(training_words);
  words.insert(words.end(), {"--validation", exact(split.validation_fraction), "--split-seed",
                             std::to_string(split.seed)});
  std::ranges::transform(words, words.begin(), shell_word);
  return join(words, " ");
}

} // namespace

TrainOptions plan(TrainOptions options, const Job& job) {
  const Experiment& experiment = job.experiment;
  const Dataset& train = experiment.parts.train;
  // With no options, whatever `resolve` refuses is a fault of the data, not of the command.
  resolve({}, train);

  if (experiment.start && experiment.start->imported && !job.args.given.contains("scale")) {
    options.scale = ScaleMode::none;
  }
  const bool inherits_scaling = experiment.start && !experiment.start->imported;
  if (options.scale == ScaleMode::automatic && !inherits_scaling) {
    options.scale = experiment.automatic_scale;
  }
  if (experiment.start) {
    options.start = starting_network(*experiment.start, options, train);
  }
  try {
    options = resolve(std::move(options), train);
  } catch (const std::invalid_argument& error) {
    throw UsageError(error.what());
  }
  if (experiment.parts.validation.rows() == 0) {
    options.patience.reset();
  }
  return options;
}

std::string layer_sizes(const TrainOptions& options, const Experiment& experiment) {
  std::vector<Index> sizes = options.hidden.value_or(std::vector<Index>{});
  sizes.insert(sizes.begin(), experiment.parts.train.cols());
  sizes.push_back(experiment.parts.train.outputs());
  return join(sizes, "-");
}

io::Note describe_scaling(const TrainOptions& options, const Experiment& experiment) {
  if (options.scale == ScaleMode::automatic) {
    return {"scaling: that of the model it starts from"};
  }
  if (experiment.start && options.scale == ScaleMode::none) {
    return {"scaling: none; the model file has none, so features go in unscaled", "--scale NAME"};
  }
  constexpr std::array descriptions{"", "to mean 0 and deviation 1 on the training rows",
                                    "divided by each column's largest size in the training rows",
                                    "pixels, divided by 255", "none"};
  return {std::string("scaling: ") + descriptions.at(static_cast<std::size_t>(options.scale)),
          "--scale NAME"};
}

io::Note describe_network(const TrainOptions& options, const Experiment& experiment) {
  const bool is_linear = options.hidden == std::vector<Index>{};
  return {"network: " + layer_sizes(options, experiment) + ", " +
              std::string(is_linear ? "linear" : name(options.activation)),
          options.start ? "--from MODEL" : "--hidden N,..., --activation NAME"};
}

io::Note describe_training(const TrainOptions& options, const Experiment& experiment) {
  std::string text = "training: " + std::string(name(options.optimizer));
  if (options.optimizer != Optimizer::lbfgs) {
    const Index batch = options.batch.value_or(full_batch);
    text +=
        " at rate " + exact(options.learning_rate.value_or(0)) +
        (options.schedule == Schedule::cosine ? " (cosine), " : ", ") +
        (batch >= experiment.parts.train.rows() ? "full batch" : "batches of " + grouped(batch));
  }
  text += ", " + counted(options.epochs.value_or(0), "epoch");
  if (options.patience) {
    text += ", patience " + grouped(*options.patience);
  }
  return {text, "--lr, --batch, --epochs"};
}

std::vector<io::Note> describe_precision(Precision precision, const Context& context) {
  if (precision != Precision::bf16 || context.has_bf16()) {
    return {};
  }
  return {{"note: bf16 is not available with this CPU and instruction set (" +
           std::string(name(context.isa())) + "), so training runs in float32"}};
}

std::string train_command(const TrainOptions& options, const Job& job) {
  Words words;
  for (const Setting& setting : settings()) {
    const SettingValue value = setting.value(options);
    const bool is_off =
        value == SettingValue(0.0) || (setting.name == "class-weight" && !options.balance_classes);
    if (!std::holds_alternative<std::monostate>(value) && !is_off) {
      words.insert(words.end(), {"--" + std::string(setting.name), to_string(value)});
    }
  }
  return command_line("train", words, job);
}

std::string sweep_command(const Job& job) {
  Words words;
  for (const auto& [name, values] : job.args.given) {
    for (const std::string& value : values) {
      words.insert(words.end(), {"--" + name, value});
    }
  }
  words.insert(words.end(), {"--seeds", std::to_string(job.args.seeds)});
  return command_line("sweep", words, job);
}

} // namespace simdnn::cli
