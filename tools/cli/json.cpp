#include "json.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <fstream>
#include <type_traits>

#include "plan.hpp"
#include "settings.hpp"

namespace simdnn::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string dump(const Json& json) {
  // A path need not be UTF-8.
  return json.dump(1, '\t', false, Json::error_handler_t::replace) + "\n";
}

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json describe(const Metrics& metrics, Task task, const std::vector<std::string>& classes) {
  Json json;
  json["loss"] = metrics.loss;
  if (task == Task::regress) {
    json["rmse"] = metrics.rmse;
    json["mae"] = metrics.mae;
    json["r2"] = metrics.r2;
    return json;
  }
  json["accuracy"] = metrics.accuracy;
  for (std::size_t i = 0; i < classes.size(); ++i) {
    const auto row = metrics.confusion.values().subspan(i * classes.size(), classes.size());
    const ClassMetrics& scores = metrics.per_class[i];
    json["confusion"].push_back(std::vector<Index>(row.begin(), row.end()));
    json["per_class"].push_back({{"class", classes[i]},
                                 {"precision", scores.precision},
                                 {"recall", scores.recall},
                                 {"f1", scores.f1},
                                 {"support", scores.support}});
  }
  return json;
}

Json describe(const SettingValue& value) {
  return std::visit(
      []<class T>(const T& known) {
        if constexpr (std::is_same_v<T, std::monostate>) {
          return Json();
        } else {
          return Json(known);
        }
      },
      value);
}

Json describe(const TrainOptions& options, const Job& job) {
  const SplitArguments& split = job.args.split;
  const io::Encoding& encoding = job.experiment.encoding;
  Json json;
  for (const Setting& setting : settings()) {
    std::string key(setting.name);
    std::replace(key.begin(), key.end(), '-', '_');
    json[key] = describe(setting.value(options));
  }
  json["hidden"] = or_null(options.hidden);
  json["from"] = or_null(job.args.model);
  json["data"] = job.args.data;
  json["label"] = encoding.label.empty() ? Json() : Json(encoding.label);
  json["weight"] = encoding.weight.empty() ? Json() : Json(encoding.weight);
  json["test"] = or_null(split.test_file);
  json["test_fraction"] = job.experiment.split.test_fraction;
  json["test_rows"] = or_null(split.test_rows);
  json["validation"] = job.experiment.split.validation_fraction;
  json["split_seed"] = job.experiment.split.seed;
  json["threads"] = job.context.threads();
  json["isa"] = name(job.context.isa());
  return json;
}

Json describe(const std::vector<Epoch>& history, Task task) {
  Json json = Json::array();
  for (const Epoch& epoch : history) {
    json.push_back({{"epoch", epoch.number},
                    {"loss", epoch.loss},
                    {"accuracy", task == Task::classify ? Json(epoch.accuracy) : Json()},
                    {"validation_loss", or_null(epoch.validation_loss)},
                    {"validation_accuracy",
                     task == Task::classify ? or_null(epoch.validation_accuracy) : Json()},
                    {"seconds", epoch.seconds}});
  }
  return json;
}

Json describe(const std::optional<Spread>& spread) {
  return spread ? Json{{"mean", spread->mean}, {"deviation", or_null(spread->deviation)}} : Json();
}

Json describe(const Combination& combination, const Job& job) {
  Json json;
  json["name"] = combination.name;
  json["options"] = describe(combination.options, job);
  json["parameters"] = combination.parameters;
  json["validation_score"] = describe(combination.spread(&Trial::validation_score));
  json["validation_loss"] = describe(combination.spread(&Trial::validation_loss));
  json["test_score"] = describe(combination.spread(&Trial::test_score));
  for (const Trial& trial : combination.trials) {
    json["runs"].push_back({{"seed", trial.seed},
                            {"failure", trial.failure.empty() ? Json() : Json(trial.failure)},
                            {"epochs", trial.history.size()},
                            {"validation_score", or_null(trial.validation_score)},
                            {"validation_loss", or_null(trial.validation_loss)},
                            {"test_score", or_null(trial.test_score)}});
  }
  return json;
}

/// What a run and a sweep both begin with.
Json preamble(const std::string& command, const Experiment& experiment,
              const std::vector<RunFile>& files) {
  Json json;
  json["simdnn"] = version();
  json["command"] = command;
  json["files"].push_back(metrics_file);
  for (const RunFile& file : files) {
    json["files"].push_back(file.name);
  }
  json["task"] = name(experiment.encoding.task);
  json["rows"] = {{"train", experiment.parts.train.rows()},
                  {"validation", experiment.parts.validation.rows()},
                  {"test", experiment.parts.test.rows()}};
  json["features"] = experiment.column_names();
  json["ignored"] = experiment.encoding.ignored();
  json["classes"] = experiment.encoding.classes;
  return json;
}

} // namespace

std::string metrics_json(const Metrics& metrics, Task task,
                         const std::vector<std::string>& classes) {
  return dump(describe(metrics, task, classes));
}

std::string run_json(const Run& run, const TrainOptions& options, const Job& job,
                     const std::vector<RunFile>& files) {
  constexpr std::array endings{"finished", "early_stopping", "interrupted", "converged"};
  const io::Encoding& encoding = job.experiment.encoding;
  const auto scores = [&](const std::optional<Metrics>& metrics) {
    return metrics ? describe(*metrics, encoding.task, encoding.classes) : Json();
  };
  Json json = preamble(train_command(options, job), job.experiment, files);
  json["options"] = describe(options, job);
  json["parameters"] = run.network.parameter_count();
  json["ending"] = endings.at(static_cast<std::size_t>(run.stop));
  json["best_epoch"] = run.kept_epoch;
  json["seconds"] = run.seconds;
  json["history"] = describe(run.history, encoding.task);
  json["validation"] = scores(run.validation);
  json["test"] = scores(run.test);
  return dump(json);
}

std::string sweep_json(const Sweep& sweep, const Job& job, const std::vector<RunFile>& files) {
  Json json = preamble(sweep_command(job), job.experiment, files);
  json["score"] = job.experiment.encoding.task == Task::classify ? "accuracy" : "r2";
  json["ranked"] = sweep.ranked;
  json["seconds"] = sweep.seconds;
  for (const Combination& combination : sweep.combinations) {
    json["results"].push_back(describe(combination, job));
  }
  return dump(json);
}

std::vector<std::string> files_listed_in(const std::filesystem::path& path) {
  if (!std::filesystem::is_regular_file(path)) {
    return {};
  }
  try {
    const Json json = Json::parse(std::ifstream(path));
    return json.contains("simdnn") ? json.at("files").get<std::vector<std::string>>()
                                   : std::vector<std::string>();
  } catch (const Json::exception&) {
    return {};
  }
}

} // namespace simdnn::cli
