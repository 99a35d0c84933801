#include <algorithm>
#include <stdexcept>

#include "commands.hpp"
#include "console.hpp"
#include "interrupt.hpp"
#include "json.hpp"
#include "plan.hpp"
#include "progress.hpp"
#include "report/reports.hpp"
#include "run.hpp"
#include "run_folder.hpp"
#include "scores.hpp"
#include "simdnn/checks.hpp"
#include "sweep_table.hpp"

namespace simdnn::cli {
namespace {

std::string describe(const Epoch& epoch, Task task) {
  const auto scores = [&](double loss, std::optional<double> accuracy) {
    return significant(loss) +
           (task == Task::classify && accuracy ? " (" + percent(*accuracy) + ")" : "");
  };
  std::string text = "loss " + scores(epoch.loss, epoch.accuracy);
  if (epoch.validation_loss) {
    text += "  validation " + scores(*epoch.validation_loss, epoch.validation_accuracy);
  }
  return text;
}

Run train_with_progress(const Job& job, const TrainOptions& options) {
  const Task task = job.experiment.encoding.task;
  Progress progress("epoch", options.epochs.value_or(1));
  Run run = train_and_score(job, options, [&](const Epoch& epoch) {
    if (progress.is_due(epoch.number)) {
      progress.show(epoch.number, describe(epoch, task));
    }
  });
  if (!run.history.empty()) {
    progress.show(run.history.back().number, describe(run.history.back(), task));
  }
  return run;
}

void print_plan(const TrainOptions& options, const Job& job) {
  print_notes(job.experiment.notes);
  print_notes(
      {describe_scaling(options, job.experiment), describe_network(options, job.experiment)});
  print_notes(describe_precision(options.precision, job.context));
}

std::string saved_line(const std::string& what, const std::filesystem::path& path) {
  return what + printable(path.string()) + "\n";
}

} // namespace

void commands::train(const Arguments& args) {
  const RunFolder folder(args);
  const Job job(args);
  const Experiment& experiment = job.experiment;
  const TrainOptions options = plan(args.training, job);
  catch_interrupt();
  print_plan(options, job);
  print_notes({describe_training(options, experiment)});
  const Run run = train_with_progress(job, options);
  print_status(describe_ending(run) + "\n");

  // metrics.json vouches for the other files, so it goes first; the model is replaced last.
  std::vector<RunFile> files = run_report(run, options, job);
  files.push_back({model_file, io::serialize_model({run.network, experiment.encoding,
                                                    experiment.image, experiment.fingerprint})});
  files.insert(files.begin(), {metrics_file, run_json(run, options, job, files)});
  folder.save(files);

  std::string summary = "No test rows, so no test scores.\n";
  if (run.test) {
    summary = score_summary("Test (" + counted(experiment.parts.test.rows(), "row") + ")",
                            *run.test, run.network.task, experiment.encoding.classes);
  }
  print_result("\n" + summary + "\n" + saved_line("Model:  ", folder.path() / model_file) +
               saved_line("Report: ", folder.path() / report_file));
}

void commands::sweep(const Arguments& args) {
  const RunFolder folder(args);
  const Job job(args);
  Sweep sweep = plan_sweep(job);
  const std::vector<Combination>& all = sweep.combinations;
  catch_interrupt();
  print_notes(job.experiment.notes);
  if (std::ranges::any_of(
          all, [](const Combination& each) { return each.options.precision == Precision::bf16; })) {
    print_notes(describe_precision(Precision::bf16, job.context));
  }
  print_notes(
      {{"sweep: " + counted(std::ssize(all), "combination") + " × " + counted(args.seeds, "seed"),
        "--seeds N"}});
  run_sweep(sweep, job);
  if (std::ranges::none_of(all, std::mem_fn(&Combination::has_result))) {
    throw std::runtime_error(interrupted() ? "interrupted before any run had finished"
                                           : "every run diverged: try a lower --lr");
  }

  std::vector<RunFile> files = sweep_report(sweep, job);
  files.insert(files.begin(), {metrics_file, sweep_json(sweep, job, files)});
  folder.save(files);

  std::string summary = "\n" + aligned(sweep_table(sweep, job.experiment)) + "\n" +
                        describe_ranking(sweep, job.experiment.encoding.task) + "\n";
  if (sweep.ranked) {
    summary += "To train the best: " + printable(train_command(all.front().options, job)) + "\n";
  }
  print_result(summary + saved_line("Report: ", folder.path() / report_file));
}

void commands::check(const Arguments& args) {
  const Job job(args);
  const TrainOptions options = plan(args.training, job);
  print_plan(options, job);
  Index failures = 0;
  for (const Check& check : run_checks(job.experiment.parts.train, options, job.context)) {
    print_result((check.passed ? "pass  " : "FAIL  ") + check.name + ": " + check.detail + "\n");
    failures += check.passed ? 0 : 1;
  }
  if (failures > 0) {
    throw std::runtime_error(counted(failures, "check") + " failed");
  }
}

} // namespace simdnn::cli
