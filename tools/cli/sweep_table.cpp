#include "sweep_table.hpp"

#include <algorithm>
#include <map>

namespace simdnn::cli {
namespace {

constexpr const char* no_value = "–";

std::string score_name(Task task) {
  return task == Task::classify ? "accuracy" : "R²";
}

std::string spread_text(const std::optional<Spread>& spread, bool as_percent) {
  if (!spread) {
    return no_value;
  }
  const auto number = [&](double value) {
    if (std::abs(value) >= 1000) {
      return significant(value, 2);
    }
    return as_percent ? fixed(100 * value, 2) : fixed(value, 4);
  };
  return number(spread->mean) + (spread->deviation ? " ± " + number(*spread->deviation) : "");
}

std::string mean_epochs(const Combination& combination) {
  const Index finished = std::ssize(combination.trials) - combination.failures();
  Index epochs = 0;
  for (const Trial& trial : combination.trials) {
    epochs += std::ssize(trial.history);
  }
  return finished == 0 ? no_value : grouped((epochs + finished / 2) / finished);
}

/// " (2 diverged)", or nothing.
std::string failure_text(const Combination& combination) {
  std::map<std::string, Index> counts;
  for (const Trial& trial : combination.trials) {
    if (!trial.failure.empty()) {
      ++counts[trial.failure];
    }
  }
  std::string text;
  for (const auto& [failure, count] : counts) {
    text += " (" + grouped(count) + " " + failure + ")";
  }
  return text;
}

} // namespace

TextTable sweep_table(const Sweep& sweep, const Experiment& experiment) {
  const bool as_percent = experiment.encoding.task == Task::classify;
  const std::string score = score_name(experiment.encoding.task) + (as_percent ? " %" : "");
  TextTable table{{"Settings", "Parameters", "Epochs"}};
  for (const Combination& each : sweep.combinations) {
    const std::string rank = sweep.ranked ? std::to_string(table.size()) + ". " : "";
    table.push_back(
        {rank + each.name + failure_text(each), grouped(each.parameters), mean_epochs(each)});
  }
  const auto add_column = [&](const std::string& heading, auto value, bool percentages) {
    table.front().push_back(heading);
    for (std::size_t i = 0; i < sweep.combinations.size(); ++i) {
      table[i + 1].push_back(spread_text(sweep.combinations[i].spread(value), percentages));
    }
  };
  if (sweep.ranked) {
    add_column("Validation " + score, &Trial::validation_score, as_percent);
    add_column("Validation loss", &Trial::validation_loss, false);
  }
  if (experiment.parts.test.rows() > 0) {
    add_column("Test " + score, &Trial::test_score, as_percent);
  }
  return table;
}

std::string describe_ranking(const Sweep& sweep, Task task) {
  const Index seeds = std::ssize(sweep.combinations.front().trials);
  const std::string spread =
      seeds == 1 ? "One seed. "
                 : "Mean ± standard deviation over " + counted(seeds, "seed") + ", on one split. ";
  if (!sweep.ranked) {
    return spread + "Unranked: there are no validation rows, and test scores must not choose.";
  }
  return spread + "Ranked by validation " + score_name(task) + ", then by validation loss.";
}

} // namespace simdnn::cli
