#include "sweep.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <exception>
#include <functional>
#include <mutex>
#include <tuple>
#include <utility>

#include "interrupt.hpp"
#include "plan.hpp"
#include "progress.hpp"
#include "run.hpp"
#include "settings.hpp"
#include "values.hpp"

namespace simdnn::cli {
namespace {

constexpr Index most_trials = 100'000;

std::vector<Combination> cross(const std::vector<Combination>& so_far, const Setting& setting,
                               const std::vector<std::string>& values) {
  std::vector<Combination> crossed;
  for (const Combination& base : so_far) {
    for (const std::string& value : values) {
      Combination& next = crossed.emplace_back(base);
      setting.read(value, next.options);
      next.name += (base.name.empty() ? "" : ", ") + std::string(setting.name) + " " + value;
    }
  }
  return crossed;
}

void run_trial(Trial& trial, TrainOptions options, const Job& job) {
  const auto score = [&](const Metrics& metrics) {
    return job.experiment.encoding.task == Task::classify ? metrics.accuracy : metrics.r2;
  };
  options.seed = trial.seed;
  try {
    Run run = train_and_score(job, options, [](const Epoch&) {});
    if (run.stop == StopReason::callback) {
      return;
    }
    trial.failure.clear();
    trial.history = std::move(run.history);
    if (run.validation) {
      trial.validation_loss = run.validation->loss;
      trial.validation_score = score(*run.validation);
    }
    if (run.test) {
      trial.test_score = score(*run.test);
    }
  } catch (const DivergenceError&) {
    trial.failure = "diverged";
  }
}

/// Lower is better. A combination that fails with some seeds comes after all that never do.
auto standing(const Combination& combination) {
  const auto mean = [&](auto value) { return combination.spread(value).value_or(Spread{}).mean; };
  // Rounded, so that the order in which equal accuracies were summed cannot break their tie.
  const double score = std::round(1e9 * mean(&Trial::validation_score));
  return std::tuple(combination.failures(), -score, mean(&Trial::validation_loss),
                    combination.name);
}

} // namespace

std::optional<Spread> Combination::spread(std::optional<double> Trial::* value) const {
  std::vector<double> values;
  for (const Trial& trial : trials) {
    if (const std::optional<double>& known = trial.*value) {
      values.push_back(*known);
    }
  }
  if (values.empty()) {
    return {};
  }
  const auto count = static_cast<double>(values.size());
  Spread spread{std::ranges::fold_left(values, 0.0, std::plus()) / count};
  if (values.size() > 1) {
    double squares = 0;
    for (const double each : values) {
      squares += (each - spread.mean) * (each - spread.mean);
    }
    spread.deviation = std::sqrt(squares / (count - 1));
  }
  return spread;
}

Index Combination::failures() const {
  return std::ranges::count_if(trials, [](const Trial& trial) { return !trial.failure.empty(); });
}

Sweep plan_sweep(const Job& job) {
  const Arguments& args = job.args;
  const Experiment& experiment = job.experiment;
  Sweep sweep{.combinations = {{"", args.training}},
              .ranked = experiment.parts.validation.rows() > 0};
  for (const Setting& setting : settings()) {
    const auto given = args.given.find(setting.name);
    if (given == args.given.end() || given->second.size() == 1) {
      continue;
    }
    if (std::ssize(sweep.combinations) * std::ssize(given->second) * args.seeds > most_trials) {
      throw UsageError("a sweep has at most " + counted(most_trials, "run"));
    }
    if (args.model && setting.name == "activation") {
      throw UsageError("--from has one activation, which a sweep cannot vary");
    }
    sweep.combinations = cross(sweep.combinations, setting, given->second);
  }
  for (Combination& each : sweep.combinations) {
    explain_usage(each.name.empty() ? "" : "with " + each.name + ": ",
                  [&] { each.options = plan(each.options, job); });
    if (each.name.empty()) {
      each.name = layer_sizes(each.options, experiment);
    }
    each.parameters = initial_network(each.options, experiment.parts.train).parameter_count();
    for (Index i = 0; i < args.seeds; ++i) {
      each.trials.push_back({.seed = args.training.seed + static_cast<std::uint64_t>(i)});
    }
  }
  return sweep;
}

void run_sweep(Sweep& sweep, const Job& job) {
  const Context& context = job.context;
  const Stopwatch stopwatch;
  const std::size_t seeds = sweep.combinations.front().trials.size();
  const auto total = static_cast<Index>(sweep.combinations.size() * seeds);
  Progress progress("run", total);
  std::mutex mutex; // Guards `progress`, `done` and `error`.
  Index done = 0;
  std::exception_ptr error;
  std::atomic<Index> next = 0;

  // Trials differ in length, so each thread takes the next one when it is free.
  const auto work = [&](Index /*worker*/) {
    try {
      for (Index i = next++; i < total && !interrupted(); i = next++) {
        Combination& combination = sweep.combinations[static_cast<std::size_t>(i) / seeds];
        Trial& trial = combination.trials[static_cast<std::size_t>(i) % seeds];
        run_trial(trial, combination.options, job);
        const std::lock_guard lock(mutex);
        if (progress.is_due(++done)) {
          progress.show(done, combination.name + ", seed " + std::to_string(trial.seed) +
                                  (trial.failure.empty() ? "" : ": " + trial.failure));
        }
      }
    } catch (...) {
      const std::lock_guard lock(mutex);
      error = std::current_exception();
      next = total;
    }
  };
  if (2 * total <= context.threads()) {
    work(0); // Too few trials to fill the threads: each trial gets them all.
  } else {
    context.parallel_for(std::min<Index>(total, context.threads()), work);
  }
  if (error) {
    std::rethrow_exception(error);
  }
  if (sweep.ranked) {
    std::ranges::sort(sweep.combinations,
                      [](const auto& a, const auto& b) { return standing(a) < standing(b); });
  }
  sweep.seconds = stopwatch.seconds();
}

} // namespace simdnn::cli
