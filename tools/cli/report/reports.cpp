#include "report/reports.hpp"

#include <algorithm>

#include "plan.hpp"
#include "report/figures.hpp"
#include "report/page.hpp"
#include "scores.hpp"
#include "settings.hpp"
#include "sweep_table.hpp"

namespace simdnn::cli {
namespace {

std::string describe_goal(const io::Encoding& encoding) {
  if (encoding.task == Task::regress) {
    return "predicts “" + encoding.label + "”";
  }
  return "tells apart " + counted(std::ssize(encoding.classes), "class", "classes") +
         (encoding.label.empty() ? "" : " of “" + encoding.label + "”");
}

std::string loss_name(Task task) {
  return task == Task::classify ? "cross-entropy" : "mean squared error of the scaled label";
}

/// The settings that have the same value in all these runs.
Markup shared_settings(const std::vector<const TrainOptions*>& runs) {
  std::vector<Score> entries;
  for (const Setting& setting : settings()) {
    const SettingValue value = setting.value(*runs.front());
    const bool is_shared = std::ranges::all_of(
        runs, [&](const TrainOptions* options) { return setting.value(*options) == value; });
    if (is_shared && !std::holds_alternative<std::monostate>(value)) {
      entries.push_back({std::string(setting.name), to_string(value)});
    }
  }
  return definitions(entries);
}

void add_curves(Page& page, const Run& run) {
  const auto chart = [&](Quantity quantity, auto training, auto validation) {
    return curve_chart(
        {curve("Training", run.history, training), curve("Validation", run.history, validation)},
        quantity, run.network.task == Task::classify ? Width::half : Width::full,
        run.validation ? std::optional<double>(run.kept_epoch) : std::nullopt);
  };
  Markup figures = page.figure(
      Figure::loss, chart(Quantity::loss, &Epoch::loss, &Epoch::validation_loss),
      "Loss by epoch (" + loss_name(run.network.task) +
          "). Training rows are scored as their batch meets them, with any dropout and penalty.");
  if (run.network.task == Task::classify) {
    figures += page.figure(Figure::accuracy,
                           chart(Quantity::accuracy, &Epoch::accuracy, &Epoch::validation_accuracy),
                           "Accuracy by epoch.");
  }
  page.add_section("Training", paragraph(describe_ending(run)) + side_by_side(figures));
}

/// A long table comes in two halves, side by side.
Markup per_class_tables(const Metrics& metrics, const std::vector<std::string>& classes) {
  constexpr std::size_t most_rows_in_one = 14;
  TextTable first = per_class_table(metrics, classes);
  if (classes.size() <= most_rows_in_one) {
    return table(first);
  }
  const auto middle = first.begin() + 1 + std::ssize(first) / 2;
  TextTable second{first.front()};
  second.insert(second.end(), middle, first.end());
  first.erase(middle, first.end());
  return side_by_side(table(first) + table(second));
}

Markup describe_scores(Page& page, const Run& run, const Metrics& metrics, const Dataset& rows,
                       const Job& job) {
  const std::vector<std::string>& classes = job.experiment.encoding.classes;
  if (run.network.task == Task::classify) {
    return paragraph(worst_confusion(metrics, classes)) +
           side_by_side(confusion_figure(page, metrics, classes) +
                        per_class_tables(metrics, classes));
  }
  const TextTable scores{{"Score", "Value"},
                         {"R², the share of the variance explained", fixed(metrics.r2, 4)},
                         {"Root mean squared error", significant(metrics.rmse)},
                         {"Mean absolute error", significant(metrics.mae)}};
  return side_by_side(predictions_figure(page, run.network, rows, job) + table(scores));
}

/// The rows that a report scores: the test rows if there are any.
struct Scored {
  std::string name;
  const Dataset* rows;
  Metrics metrics;
};

Scored best_evidence(const Run& run, const Job& job) {
  const Split& parts = job.experiment.parts;
  if (run.test) {
    return {"Test", &parts.test, *run.test};
  }
  if (run.validation) {
    return {"Validation", &parts.validation, *run.validation};
  }
  return {"Training", &parts.train, evaluate(run.network, parts.train, job.context)};
}

void add_sweep_curves(Page& page, const Sweep& sweep, Task task) {
  std::vector<Series> training;
  std::vector<Series> validation;
  for (const Combination& combination : sweep.combinations) {
    const auto& trials = combination.trials;
    const auto first =
        std::ranges::find_if(trials, [](const Trial& trial) { return trial.failure.empty(); });
    if (first != trials.end() && training.size() < distinct_curves) {
      training.push_back(curve(combination.name, first->history, &Epoch::loss));
      validation.push_back(curve(combination.name, first->history, &Epoch::validation_loss));
    }
  }
  Markup figures = page.figure(Figure::loss, curve_chart(training, Quantity::loss, Width::full),
                               "Training loss by epoch (" + loss_name(task) + ").");
  if (sweep.ranked) {
    figures +=
        page.figure(Figure::validation_loss, curve_chart(validation, Quantity::loss, Width::full),
                    "Validation loss by epoch. Each run keeps its lowest point.");
  }
  const bool is_cut =
      training.size() == distinct_curves && sweep.combinations.size() > distinct_curves;
  page.add_section("Curves", paragraph("The first finished seed of each " +
                                       (is_cut ? "of the table's first " +
                                                     std::to_string(distinct_curves) + " rows."
                                               : std::string("combination."))) +
                                 side_by_side(figures));
}

} // namespace

std::vector<RunFile> run_report(const Run& run, const TrainOptions& options, const Job& job) {
  const Experiment& experiment = job.experiment;
  Page page("Training report: " + data_name(job.args.data),
            "A " + layer_sizes(options, experiment) + " network that " +
                describe_goal(experiment.encoding) + ", trained on " +
                counted(experiment.parts.train.rows(), "row") + ".");
  const Scored scored = best_evidence(run, job);
  std::vector<Score> headline = main_scores(scored.metrics, run.network.task);
  for (Score& score : headline) {
    score.name = scored.name + " " + score.name;
  }
  headline.push_back({"Parameters", grouped(run.network.parameter_count())});
  headline.push_back({"Training time", duration(run.seconds)});
  page.add_headline(headline);

  page.add_data_section(experiment);
  add_curves(page, run);
  page.add_section(scored.name + " results (" + counted(scored.rows->rows(), "row") + ")",
                   describe_scores(page, run, scored.metrics, *scored.rows, job));
  page.add_section("First-layer weights",
                   side_by_side(weights_figure(page, run.network, experiment)));

  std::string introduction = "This command repeats the run:";
  if (run.stop == StopReason::callback) {
    introduction = "This command repeats the run, and goes on past the interruption:";
  }
  page.add_section("Settings", shared_settings({&options}) +
                                   shell_command(introduction, train_command(options, job)));
  return page.files(job.context);
}

std::vector<RunFile> sweep_report(const Sweep& sweep, const Job& job) {
  const Experiment& experiment = job.experiment;
  const Task task = experiment.encoding.task;
  Page page("Sweep report: " + data_name(job.args.data),
            counted(std::ssize(sweep.combinations), "combination") +
                " of settings for a network that " + describe_goal(experiment.encoding) +
                ", with " + counted(job.args.seeds, "seed") + " each, in " +
                duration(sweep.seconds) + ".");
  page.add_section("Results", paragraph(describe_ranking(sweep, task)) +
                                  table(sweep_table(sweep, experiment)));
  add_sweep_curves(page, sweep, task);
  page.add_data_section(experiment);

  std::vector<const TrainOptions*> all;
  for (const Combination& combination : sweep.combinations) {
    all.push_back(&combination.options);
  }
  Markup commands = shell_command("This command repeats the sweep:", sweep_command(job));
  if (sweep.ranked) {
    commands += shell_command("This one trains and saves the best combination:",
                              train_command(*all.front(), job));
  }
  page.add_section("Shared settings", shared_settings(all) + commands);
  return page.files(job.context);
}

} // namespace simdnn::cli
